import { Problem } from "@/lib/http/problem";
import { DEFAULT_CLUSTER } from "@/lib/ingest/validate";
import { runWork } from "@/lib/work";
import { PlanFileError } from "../plan-files/entry";
import { type PlanFile, readPlans } from "../plan-files/read-plans";
import type { EngineRecord, PlanRecord } from "../records";
import { store } from "./store";

export interface ImportResult extends Pick<PlanFile, "blank" | "rejected"> {
  imported: number;
}

/** Short transactions, so that a large import does not hold up the scans of the checkpoints in it. */
const PLANS_AT_ONCE = 500;

function readOrRefuse(text: string): PlanFile {
  try {
    return readPlans(text);
  } catch (error) {
    throw error instanceof PlanFileError ? new Problem(400, error.message) : error;
  }
}

/** `fallbackCluster` is for the plans that name none. */
export async function importPlans(text: string, fallbackCluster = DEFAULT_CLUSTER): Promise<ImportResult> {
  const { plans, blank, rejected } = readOrRefuse(text);
  const time = Date.now();
  const records: PlanRecord[] = [];
  for (const { where, plan } of plans) {
    const { location, cluster = fallbackCluster } = plan;
    if (location === undefined) rejected.push({ where, detail: "location is required." });
    else records.push({ ...plan, type: "migration.plan", cluster, location, time });
  }
  const result = { imported: records.length, blank, rejected };
  if (records.length === 0 && rejected.length > 0) {
    throw new Problem(422, `No plan was valid. ${rejected[0].where}: ${rejected[0].detail}`, result);
  }
  for (let start = 0; start < records.length; start += PLANS_AT_ONCE) {
    await runWork((work) => store(work, records.slice(start, start + PLANS_AT_ONCE)));
  }
  return result;
}

export async function declareEngine(declared: Pick<EngineRecord, "cluster" | "engine">): Promise<void> {
  await runWork((work) => store(work, [{ ...declared, type: "migration.engine", time: Date.now() }]));
}
