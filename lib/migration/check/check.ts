import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { describeError } from "@/lib/collect/checkpoints/discover";
import { openStorage, type StorageOptions } from "@/lib/collect/checkpoints/open-storage";
import { readCheckpoint } from "@/lib/collect/checkpoints/read-checkpoint";
import { relevantSettings } from "@/lib/shared/spark-settings";
import { UserError } from "@/lib/user-error";
import { MAX_PLAN_FILE_BYTES } from "../limits";
import { readPlans } from "../plan-files/read-plans";
import { normalLocation } from "../plan-schema";
import { advance } from "../rules/advance";
import { explainAll, type Explanation } from "../rules/explain";
import { judge, type Verdict } from "../rules/judge";
import type { DatedPlan } from "../rules/plan";
import type { Mode } from "../rules/scan";
import { type Source, sourcesOf } from "../rules/sources";

export interface CheckOptions extends StorageOptions {
  plan?: string;
  running?: boolean;
  mode?: Mode;
}

export interface CheckResult extends Verdict {
  location: string;
  explanations: Explanation[];
  sources: Source[];
}

const OFFSET_FILES_READ = 200;

export const fails = ({ status }: Verdict): boolean => ["v1_blocked", "upgrade_failed", "unreadable"].includes(status);

/** A file with one plan is for this checkpoint wherever it is mounted. Of several, the last with one of these `names` is. */
async function readPlan(file: string, names: string[]): Promise<DatedPlan> {
  const { plans, rejected, blank } = await buffer(createReadStream(file, { end: MAX_PLAN_FILE_BYTES }))
    .then((bytes) => readPlans(bytes.toString()))
    .catch((error) => {
      throw new UserError(`Cannot read the plan ${file}. ${describeError(error)}`);
    });
  if (rejected.length > 0)
    throw new UserError(`Cannot read the plan ${file}. ${rejected[0].where}: ${rejected[0].detail}`);
  const found =
    plans.length + blank === 1 ? plans[0] : plans.findLast(({ plan }) => names.includes(plan.location ?? ""));
  if (!found) throw new UserError(`${file} holds no plan for ${names[0]}.`);
  return { ...found.plan, config: relevantSettings(found.plan.config), time: 0 };
}

export async function checkCheckpoint(dir: string, options: CheckOptions): Promise<CheckResult> {
  const storage = await openStorage(dir, options);
  const location = storage.uri;
  const plans = options.plan === undefined ? [] : [await readPlan(options.plan, [location, normalLocation(dir)])];
  const files = await readCheckpoint(storage, "", { depth: OFFSET_FILES_READ, withSourceLogs: true }).catch((error) => {
    throw new UserError(`Cannot read ${location}: ${describeError(error)}`);
  });
  if (!Object.keys(files).some((path) => /^(metadata$|offsets\/|commits\/)/.test(path))) {
    throw new UserError(`${location} is not a checkpoint. Give the directory that holds offsets/ and commits/.`);
  }

  const time = Date.now();
  const track = advance(null, { time, files, running: options.running ?? false, mode: options.mode });
  const verdict = judge(track, { plans, clusterEngine: null });
  // A gate must not pass what it could not judge.
  if (verdict.status === "unknown") throw new UserError(`The newest offset file of ${location} could not be read.`);
  if (verdict.gaps.includes("ENGINE_UNDECLARED") && !fails(verdict)) {
    throw new UserError(`The plan names no engine. Add "engine": {"canUpgrade": …}, or the column can_upgrade.`);
  }
  return { location, ...verdict, explanations: explainAll(verdict, time), sources: sourcesOf(track) };
}
