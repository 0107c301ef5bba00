import fc from "fast-check";
import { expect, it } from "vitest";
import { localPath } from "@/components/shell/local-path";

it("keeps a path with its query and anchor", () => {
  expect(localPath("/runbook/shuffle?cluster=east#OUTPUT_LOST")).toBe("/runbook/shuffle?cluster=east#OUTPUT_LOST");
});

it("never leads to another site", () => {
  const pieces = fc.constantFrom("/", "\\", ".", "..", "\t", "@", ":", "https:", "javascript:", "other.test", "%2f");
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 6 }), (next) => {
      expect(new URL(localPath(next), "https://ours.test/sign-in").origin).toBe("https://ours.test");
    }),
    { seed: 1, numRuns: 3000 },
  );
});
