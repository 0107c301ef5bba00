import { z } from "zod";
import { name } from "@/lib/ingest/fields";
import { isObject } from "@/lib/shared/is-object";
import { MAX_PLAN_FILE_BYTES } from "../limits";
import { location, planFields } from "../plan-schema";
import { parseJson } from "../rules/log-files";
import { csvEntries } from "./csv";
import { type Entry, PlanFileError } from "./entry";

const MAX_PLANS = 10_000;

const filedPlan = z.object(
  { cluster: name.optional(), location: location.optional(), ...planFields },
  "must be a JSON object",
);

export type FiledPlan = z.infer<typeof filedPlan>;

export interface PlanFile {
  plans: { where: string; plan: FiledPlan }[];
  rejected: { where: string; detail: string }[];
  /** Rows that name no sources, as in an export that is only partly filled in. */
  blank: number;
}

/** As in ingest, null stands for a field that was not set. */
const withoutNulls = (value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) : value;

function jsonEntries(text: string): Entry[] {
  try {
    const value: unknown = JSON.parse(text);
    return [value].flat().map((item, index) => ({ where: `Plan ${index + 1}`, value: item }));
  } catch (error) {
    const lines = text.split(/\r\n|\n|\r/).map((line, index) => ({ line: line.trim(), where: `Line ${index + 1}` }));
    const filled = lines.filter(({ line }) => line !== "");
    const isOnePerLine = filled.every(({ line }) => line.startsWith("{")) && filled.length > 1;
    if (!isOnePerLine) throw new PlanFileError(`The file is not valid JSON. ${(error as Error).message}`);
    return filled.map(({ line, where }) => {
      const value = parseJson(line);
      return value === undefined ? { where, fault: "is not valid JSON." } : { where, value };
    });
  }
}

/** Reads plans from JSON (one or a list), NDJSON or CSV. One bad plan does not cost the others. */
export function readPlans(text: string): PlanFile {
  if (Buffer.byteLength(text) > MAX_PLAN_FILE_BYTES) throw new PlanFileError("The file is over 8 MiB. Split it.");
  if (/[\0\uFFFD]/.test(text)) throw new PlanFileError("The file is not UTF-8 text. Save it as UTF-8 CSV or JSON.");
  const content = text.replace(/^\uFEFF/, "");
  if (content.trim() === "") throw new PlanFileError("The file is empty.");
  const entries = /^\s*[[{]/.test(content) ? jsonEntries(content) : csvEntries(content);
  if (entries.length > MAX_PLANS) throw new PlanFileError(`The file has over ${MAX_PLANS} plans. Split it.`);

  const file: PlanFile = { plans: [], rejected: [], blank: 0 };
  for (const entry of entries) {
    const { where } = entry;
    if ("isBlank" in entry) file.blank++;
    else if ("fault" in entry) file.rejected.push({ where, detail: entry.fault });
    else {
      const { data, error } = filedPlan.safeParse(withoutNulls(entry.value));
      if (data) file.plans.push({ where, plan: data });
      else
        file.rejected.push({ where, detail: `${error.issues[0].path.join(".")} ${error.issues[0].message}.`.trim() });
    }
  }
  return file;
}
