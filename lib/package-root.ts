import { fileURLToPath } from "node:url";

/** This file sits one level down both as source and in the bundle. */
export const packageRoot = fileURLToPath(new URL("..", import.meta.url));
