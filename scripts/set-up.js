// Brings the checkout up to date as far as the step named: generate or build.
import { build, generate, install } from "./steps.js";

install();
generate();
if (process.argv[2] === "build") build();
