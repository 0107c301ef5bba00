import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { afterAll, expect, test } from "vitest";

import { checkCheckpoint, fails } from "@/lib/migration/check/check";
import { describeCheck } from "@/lib/migration/check/describe";

import { planOf, VECTORS } from "./checkpoints";

const folder = mkdtempSync(join(tmpdir(), "shufflewatch-check-"));
afterAll(() => rmSync(folder, { recursive: true }));

function check(path, plan, options = {}) {
  const file = plan && join(folder, "plan");
  if (file) writeFileSync(file, typeof plan === "string" ? plan : JSON.stringify(plan));
  return checkCheckpoint(join(VECTORS, path), { plan: file, ...options });
}

const plan = planOf(["payments", "refunds", "adjustments"]);

test("passes a ready checkpoint, and shows the upgrade batch", async () => {
  const result = await check("real/v1-three-sources", plan);
  expect(fails(result)).toBe(false);
  expect(describeCheck(result)).toContain('refunds: {"logOffset":1}');
});

test("fails a swapped upgrade, and names both sources", async () => {
  const result = await check("constructed/upgrade-swapped", plan);
  expect(fails(result)).toBe(true);
  expect(describeCheck(result)).toContain("swapped offsets: payments and refunds");
});

test("an open batch fails the gate unless the query is said to run", async () => {
  expect(fails(await check("real/v1-uncommitted-killed", planOf(["gps", "fuel"])))).toBe(true);
  expect(fails(await check("real/v1-uncommitted-killed", planOf(["gps", "fuel"]), { running: true }))).toBe(false);
});

test("gives a stock engine its starting offsets, exactly", async () => {
  const result = await check("constructed/v1-kafka-delta", planOf([null, null], { engine: { canUpgrade: false } }));
  expect(describeCheck(result)).toContain('startingOffsets={"orders":{"2":5207,"1":4933,"0":9007199254740993}}');
});

test("picks its plan from a file of several", async () => {
  const csv = `location,source_names,can_upgrade\ns3a://other,a,true\n${join(VECTORS, "real/v1-single-file")},a-b,true`;
  expect((await check("real/v1-single-file", csv)).blockers).toContain("INVALID_NAME");
  await expect(check("real/v1-purged", csv)).rejects.toThrow("holds no plan for");
});

test("does not pass what it cannot judge", async () => {
  await expect(check("real")).rejects.toThrow("is not a checkpoint");
  await expect(check("real/v1-three-sources", { ...plan, engine: undefined })).rejects.toThrow("names no engine");
  await expect(check("real/v1-three-sources", { ...plan, sourceNames: "a" })).rejects.toThrow(
    "sourceNames must be a list",
  );
});
