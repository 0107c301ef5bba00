import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: { include: ["tests/**/*.test.ts"], exclude: ["tests/live/**", "tests/faults/**", "tests/package/**"], testTimeout: 60_000 },
});
