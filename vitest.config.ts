import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["tests/live/**", "tests/faults/**", "tests/package/**"],
    testTimeout: 120_000,
    hookTimeout: 60_000,
    maxWorkers: Math.min(4, availableParallelism()),
  },
});
