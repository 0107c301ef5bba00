import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": join(import.meta.dirname, "../..") } },
  test: { include: ["tests/faults/*.test.ts"], fileParallelism: false, testTimeout: 1_800_000, hookTimeout: 300_000 },
});
