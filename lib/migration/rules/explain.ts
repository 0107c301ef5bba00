import { DAY_MS } from "@/lib/shared/units";
import { type Drift, losesPlace } from "./drift";
import type { Upgrade, Verdict } from "./judge";
import { isBlocking } from "./readiness";
import type { FindingCode } from "./verification";
import { ADVICE, type Code } from "./wording";

/** One thing that a person should know about a checkpoint, in words. */
export interface Explanation {
  code: Code;
  level: "failure" | "blocker" | "warning";
  title: string;
  detail: string | null;
  remedy: string;
}

const DRIFT_SHOWN_MS = 7 * DAY_MS;
const NAMES_SHOWN = 8;
const CHARACTERS_SHOWN = 200;

function explanation(code: Code, level: Explanation["level"], detail: string | null = null): Explanation {
  return { code, level, detail, ...ADVICE[code] };
}

/** Text from a checkpoint's files, made fit for a sentence in a terminal, a page or a text column. */
export function printable(text: string): string {
  const shown = text.length > CHARACTERS_SHOWN ? `${text.slice(0, CHARACTERS_SHOWN)}…` : text;
  return shown.toWellFormed().replace(/\p{Cc}/gu, "\uFFFD");
}

function inWords(sources: string[]): string {
  const names = sources.slice(0, NAMES_SHOWN).map((key) => (/^\d+$/.test(key) ? `source ${key}` : printable(key)));
  const rest = sources.length - names.length;
  return new Intl.ListFormat("en-GB").format(rest > 0 ? [...names, `${rest} more`] : names);
}

function worstFirst(all: Explanation[]): Explanation[] {
  return ["failure", "blocker", "warning"].flatMap((level) => all.filter((item) => item.level === level));
}

export function explainDrift(drift: Drift): Explanation {
  const { code, batch, source, before, after } = drift;
  const move =
    before === null
      ? ""
      : `${printable(before)} ${after === null ? "was its last offset" : `became ${printable(after)}`}`;
  const where = `In batch ${batch}, ${inWords(source === null ? [] : [source])}`;
  const details: Partial<Record<Drift["code"], string>> = {
    OFFSETS_VANISHED: `The last batch seen was ${batch}.`,
    QUERY_ID_CHANGED: `${move}.`,
    SOURCE_RENAMED: `${where} is gone and ${printable(after ?? "")} is new. Its last offset was ${printable(before ?? "")}.`,
  };
  return explanation(code, losesPlace(drift) ? "failure" : "warning", details[code] ?? `${where}: ${move}.`);
}

/** The facts that a finding's remedy turns on. */
function describeUpgrade(code: FindingCode, { batch, proven, sources }: Upgrade): string {
  if (code !== "SOURCE_LOG_NOT_MIGRATED") {
    return `The upgrade batch is offsets/${batch}, and ${proven ? "a later batch has" : "no later batch has"} committed.`;
  }
  const left = sources.filter(({ findings }) => findings.includes(code));
  return `Missing: ${inWords(left.map(({ line, key }) => `sources/${line} in sources/${key}`))}.`;
}

/** Everything that is wrong or unsure in the checkpoint as it stands, worst first. Drifts are explained apart. */
export function explain(verdict: Verdict): Explanation[] {
  const { problems, blockers, damage, upgrade } = verdict;
  const findings = Object.entries(verdict.findings).map(([code, sources]) => {
    const found = explanation(code as FindingCode, "failure", upgrade && describeUpgrade(code as FindingCode, upgrade));
    return sources.length > 0 ? { ...found, title: `${found.title}: ${inWords(sources)}` } : found;
  });
  const ofFiles = problems.flatMap((code) => {
    if (code === "PREVIOUS_BATCH_MISSING") return blockers.includes(code) ? [] : [explanation(code, "warning")];
    const log = code === "COMMIT_FILE_DAMAGED" ? "commits/" : "offsets/";
    const detail = code === "VERSION_REGRESSED" ? null : damage.find((sentence) => sentence.startsWith(log));
    return [isBlocking(code) ? explanation(code, "blocker") : explanation(code, "failure", detail)];
  });
  const isUpgradeBehind = verdict.facts?.offsetVersion === 2 && (upgrade?.proven ?? true);
  const warnings = verdict.warnings.filter((code) => code !== "STATE_AT_RISK" || !isUpgradeBehind);
  const all = [
    ...ofFiles,
    ...findings,
    ...blockers.map((code) => explanation(code, "blocker")),
    ...[...warnings, ...verdict.gaps].map((code) => explanation(code, "warning")),
  ];
  return worstFirst(all);
}

/** The same, with the latest drift of each kind in the week up to `scannedAt`. */
export function explainAll(verdict: Verdict, scannedAt = 0): Explanation[] {
  const recent = verdict.drifts.filter(({ time }) => scannedAt - time < DRIFT_SHOWN_MS);
  const latest = new Map(recent.map((drift) => [drift.code, drift]));
  return worstFirst([...explain(verdict), ...[...latest.values()].map(explainDrift)]);
}
