import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";

import { advance } from "@/lib/migration/rules/advance";
import { judge } from "@/lib/migration/rules/judge";
import { NAMING_FLAG, upgradeConfig } from "@/lib/shared/spark-settings";

export const VECTORS = join(import.meta.dirname, "../vectors/spark");

export const expected = readFileSync(join(VECTORS, "expected.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

export function filesOf(path) {
  const root = join(VECTORS, path);
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.map((entry) => {
      const name = relative(root, join(entry.parentPath, entry.name));
      const isUnread = basename(name).startsWith(".") || name.startsWith("state/");
      return [name, isUnread ? null : readFileSync(join(root, name), "utf8")];
    }),
  );
}

export const planOf = (sourceNames, more = {}) => ({
  engine: { canUpgrade: true },
  sourceNames,
  config: upgradeConfig(sourceNames),
  ...more,
});

export const planOfCase = ({ engine = "upgrade-build", sourceNames, sourcePaths, config }) =>
  planOf(sourceNames, { engine: { canUpgrade: engine === "upgrade-build" }, sourcePaths, ...(config && { config }) });

/** Judges scans taken a minute apart. Each is its files, or `{ files, running, … }`. */
export function judgeScans(scans, ...plans) {
  const track = scans.reduce(
    (past, scan, index) => advance(past, { time: index * 60_000, ...(scan.files ? scan : { files: scan }) }),
    null,
  );
  return judge(track, { plans: plans.map((plan) => ({ time: 0, ...plan })), clusterEngine: null });
}

export const v1 = (offsets, batchWatermarkMs = 0) =>
  ["v1", JSON.stringify({ batchWatermarkMs }), ...offsets.map((offset) => offset ?? "-")].join("\n");

export const v2 = (offsets, batchWatermarkMs = 0) =>
  [
    "v2",
    JSON.stringify({ batchWatermarkMs, conf: { [NAMING_FLAG]: "true" } }),
    ...Object.entries(offsets).map(([key, offset]) => `${key}:${offset ?? "-"}`),
  ].join("\n");

/** A checkpoint whose batches, numbered from `first`, are all committed. */
export function committed(first, texts, id = "query-1") {
  const batches = texts.flatMap((text, index) => [
    [`offsets/${first + index}`, text],
    [`commits/${first + index}`, "v1\n{}"],
  ]);
  return { metadata: JSON.stringify({ id }), ...Object.fromEntries(batches) };
}

export const without = (files, ...paths) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !paths.includes(path)));
