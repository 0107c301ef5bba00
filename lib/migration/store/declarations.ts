import { subjectId } from "@/lib/db/subject-id";
import type { Transaction } from "@/lib/db/transaction";
import { relevantSettings } from "@/lib/shared/spark-settings";
import type { EngineRecord, PlanRecord } from "../records";
import type { Plan } from "../rules/plan";
import { inTimeOrder, type Subject } from "./subjects";

export interface NewPlan {
  subject: string;
  id: string;
  time: number;
  position: number;
  plan: Plan;
}

/** Adds a plan to the subject. Null if that very plan is already declared for this time or later. */
export function addPlan(
  subject: Subject,
  { engine, sourceNames, sourcePaths, config, time }: PlanRecord,
): NewPlan | null {
  const plan: Plan = { engine, sourceNames, sourcePaths, config: relevantSettings(config) };
  const id = subjectId(JSON.stringify(plan));
  if (subject.plans.some((other) => other.id === id && other.time >= time)) return null;
  const position = ++subject.planCount;
  subject.plans = [...subject.plans.filter((other) => other.id !== id), { ...plan, id, time, position }].sort(
    inTimeOrder,
  );
  return { subject: subject.id, id, time, position, plan };
}

export async function savePlans(tx: Transaction, added: NewPlan[]): Promise<void> {
  const plans = [...new Map(added.map((plan) => [plan.subject + plan.id, plan])).values()];
  if (plans.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO checkpoint_plans (subject_id, plan_id, time, position, plan)
    SELECT * FROM unnest(${plans.map(({ subject }) => subject)}::uuid[], ${plans.map(({ id }) => id)}::uuid[],
      ${plans.map(({ time }) => new Date(time))}::timestamptz[], ${plans.map(({ position }) => position)}::int[],
      ${plans.map(({ plan }) => JSON.stringify(plan))}::text[])
    ON CONFLICT (subject_id, plan_id) DO UPDATE SET time = excluded.time, position = excluded.position`;
}

/** Stores a cluster's engine, and says whether it is news. */
export async function saveEngine(tx: Transaction, { cluster, engine, time }: EngineRecord): Promise<boolean> {
  const changed = await tx.$executeRaw`
    INSERT INTO cluster_engines AS old (cluster, engine, time) VALUES (${cluster}, ${JSON.stringify(engine)}, ${new Date(time)})
    ON CONFLICT (cluster) DO UPDATE SET engine = excluded.engine, time = excluded.time
    WHERE old.time IS NULL OR old.time < excluded.time OR (old.time = excluded.time AND old.engine <> excluded.engine)`;
  return changed > 0;
}

/** Keeps these clusters' engines from changing, so that no checkpoint is judged by one that is being replaced. */
export async function holdEngines(tx: Transaction, clusters: string[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO cluster_engines (cluster) SELECT unnest(${clusters}::text[]) ORDER BY 1 ON CONFLICT DO NOTHING`;
  await tx.$executeRaw`SELECT FROM cluster_engines WHERE cluster = ANY(${clusters}::text[]) ORDER BY cluster FOR SHARE`;
}
