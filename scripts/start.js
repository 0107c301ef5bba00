import { build, generate, install } from "./steps.js";

const parent = process.ppid;

install();
generate();
build();

// npm passes a signal only to the shell that started this script, and the server must not outlive them.
setInterval(() => process.ppid !== parent && process.kill(process.pid, "SIGTERM"), 200).unref();

// In this process, so that a signal sent to it reaches the server.
process.argv.splice(2, 0, "serve");
await import(new URL("../bin/shufflewatch.js", import.meta.url).href);
