import { ADVICE, type Code } from "@/lib/shared/migration-wording";

import { type Drift, losesPlace } from "./drift";
import type { Verdict } from "./judge";
import { BLOCKING_PROBLEMS } from "./readiness";
import type { FindingCode } from "./verification";

/** One thing that a person should know about a checkpoint, in words. */
export interface Explanation {
  code: Code;
  level: "failure" | "blocker" | "warning";
  title: string;
  detail: string | null;
  remedy: string;
}

const NAMES_SHOWN = 8;
const OFFSET_CHARACTERS_SHOWN = 200;

function explanation(code: Code, level: Explanation["level"], detail: string | null = null): Explanation {
  return { code, level, detail, ...ADVICE[code] };
}

function inWords(sources: string[]): string {
  const names = sources.slice(0, NAMES_SHOWN).map((key) => (/^\d+$/.test(key) ? `source ${key}` : key));
  const rest = sources.length - names.length;
  return new Intl.ListFormat("en-GB").format(rest > 0 ? [...names, `${rest} more`] : names);
}

const shorten = (text: string): string =>
  text.length > OFFSET_CHARACTERS_SHOWN ? `${text.slice(0, OFFSET_CHARACTERS_SHOWN)}…` : text;

export function explainDrift(drift: Drift): Explanation {
  const { code, batch, source, before, after } = drift;
  const move =
    before === null ? "" : `${shorten(before)} ${after === null ? "was its last offset" : `became ${shorten(after)}`}`;
  const where = `In batch ${batch}, ${inWords(source === null ? [] : [source])}`;
  const details: Partial<Record<Drift["code"], string>> = {
    OFFSETS_VANISHED: `The last batch seen was ${batch}.`,
    QUERY_ID_CHANGED: `${move}.`,
    SOURCE_RENAMED: `${where} is gone and ${after} is new.`,
  };
  return explanation(code, losesPlace(drift) ? "failure" : "warning", details[code] ?? `${where}: ${move}.`);
}

/** Everything that is wrong or unsure in the checkpoint as it stands, worst first. Drifts are explained apart. */
export function explain(verdict: Verdict): Explanation[] {
  const { problems, blockers, damage, upgrade } = verdict;
  const findings = Object.entries(verdict.findings).map(([code, sources]) => {
    const found = explanation(code as FindingCode, "failure");
    return sources.length > 0 ? { ...found, title: `${found.title}: ${inWords(sources)}` } : found;
  });
  const ofFiles = problems.flatMap((code) => {
    if (code === "PREVIOUS_BATCH_MISSING") return blockers.includes(code) ? [] : [explanation(code, "warning")];
    const log = code === "COMMIT_FILE_DAMAGED" ? "commits/" : "offsets/";
    const detail = code === "VERSION_REGRESSED" ? null : damage.find((sentence) => sentence.startsWith(log));
    return [BLOCKING_PROBLEMS.includes(code) ? explanation(code, "blocker") : explanation(code, "failure", detail)];
  });
  const isUpgradeBehind = verdict.facts?.offsetVersion === 2 && (upgrade?.proven ?? true);
  const warnings = verdict.warnings.filter((code) => code !== "STATE_AT_RISK" || !isUpgradeBehind);
  const all = [
    ...ofFiles,
    ...findings,
    ...blockers.map((code) => explanation(code, "blocker")),
    ...[...warnings, ...verdict.gaps].map((code) => explanation(code, "warning")),
  ];
  return ["failure", "blocker", "warning"].flatMap((level) => all.filter((item) => item.level === level));
}
