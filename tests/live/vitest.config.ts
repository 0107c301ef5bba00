import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

const root = resolve(import.meta.dirname, "../..");
const minutes = 60_000;

export default defineConfig({
  root,
  resolve: { alias: { "@": root } },
  test: {
    include: ["tests/live/**/*.test.ts"],
    // Each file starts several JVMs, and the first run downloads them.
    fileParallelism: false,
    testTimeout: 15 * minutes,
    hookTimeout: 30 * minutes,
  },
});
