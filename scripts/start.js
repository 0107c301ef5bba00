import { build, generate, install } from "./steps.js";

install();
generate();
build();

// In this process, so that a signal sent to it reaches the server.
process.argv.splice(2, 0, "serve");
await import(new URL("../bin/shufflewatch.js", import.meta.url).href);
