import { ON_RESTART, STATUS_LABELS, VERIFICATION } from "@/lib/shared/migration-wording";
import { printable } from "../rules/explain";
import type { CheckResult } from "./check";

const offsetText = (offset: string | null): string => printable(offset ?? "no offset");

function summary({
  location,
  status,
  facts,
  onRestart,
  verification,
  upgrade,
}: CheckResult): (string | false | null)[] {
  const batch = facts?.latestOffsetBatch ?? null;
  return [
    `${location}: ${STATUS_LABELS[status]}`,
    batch !== null && `The newest batch is ${batch}, and it is ${facts?.pendingBatch ? "not committed" : "committed"}.`,
    status === "v1_unassessed" && "Give --plan to see what the next start would do.",
    onRestart && ON_RESTART[onRestart],
    verification && VERIFICATION[verification],
    verification === "verified" &&
      (upgrade?.proven ? "A later batch has committed." : "No later batch has committed yet, so it is not proven."),
  ];
}

function previewLines({ preview }: CheckResult): string[] {
  if (!preview) return [];
  return [
    `Upgrade batch ${preview.upgradeBatch} would hold:`,
    ...Object.entries(preview.offsets).map(([key, offset]) => `  ${key}: ${offsetText(offset)}`),
    ...Object.entries(preview.sourceDirCopies).map(([from, to]) => `  sources/${from} is copied to sources/${to}`),
  ];
}

function upgradeLines({ upgrade, verification }: CheckResult): string[] {
  if (!upgrade || verification !== "failed") return [];
  return [
    `From batch ${upgrade.batch - 1} to batch ${upgrade.batch}:`,
    ...upgrade.sources.map(
      ({ line, key, before, after }) =>
        `  line ${line}, ${printable(key ?? "key unknown")}: ${offsetText(before)} to ${offsetText(after)}`,
    ),
  ];
}

function freshStartLines({ blockers, sources }: CheckResult): string[] {
  if (!blockers.includes("ENGINE_CANNOT_UPGRADE")) return [];
  return [
    "To start a new V2 checkpoint from here:",
    ...sources.map(
      ({ key, freshStart: { option, note } }) =>
        `  source ${key}: ${note}${option ? `\n    ${option.name}=${option.value}` : ""}`,
    ),
  ];
}

export function describeCheck(result: CheckResult): string {
  const explained = result.explanations.map(({ level, code, title, detail, remedy }) => [
    `${level.toUpperCase()}: ${title} (${code})`,
    detail && `  ${detail}`,
    `  ${remedy}`,
  ]);
  return [summary(result), ...explained, previewLines(result), upgradeLines(result), freshStartLines(result)]
    .map((lines) => lines.filter(Boolean).join("\n"))
    .filter(Boolean)
    .join("\n\n");
}
