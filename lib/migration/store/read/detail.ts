import { db } from "@/lib/db/client";
import { clusterWhere } from "@/lib/db/cluster-filter";
import { ALL_DEMO_CLUSTERS, DEMO_PREFIX } from "@/lib/shared/demo-clusters";
import { explainAll, explainDrift, type Explanation } from "../../rules/explain";
import type { Status } from "../../rules/judge";
import { versionOf } from "../../rules/log-files";
import type { DatedPlan, Engine } from "../../rules/plan";
import { planLinesOf, type Source, sourcesOf } from "../../rules/sources";
import { loadSubjects, type Subject } from "../subjects";
import { itemOf, type MigrationItem } from "./list";

export interface HistoryEntry {
  time: string;
  /** Null for something noticed between batches, which has a `level` instead. */
  status: Status | null;
  level?: Explanation["level"];
  text: string;
  detail: string | null;
}

export interface MigrationDetail extends MigrationItem {
  explanations: Explanation[];
  plan: DatedPlan | null;
  clusterEngine: Engine | null;
  /** The newest sound offset file, which `sources` come from. */
  sourcesOf: { batch: number; version: number | null } | null;
  sources: Source[];
  /** The lines that a plan has to name. */
  planLines: Source[];
  sharesQueryIdWith: { id: string; cluster: string; location: string }[];
  history: HistoryEntry[];
}

const CHANGES_SHOWN = 50;
const COPIES_SHOWN = 10;

async function historyOf({ id, track }: Subject): Promise<HistoryEntry[]> {
  const changes = await db().checkpointChange.findMany({
    where: { subjectId: id },
    orderBy: { position: "desc" },
    take: CHANGES_SHOWN,
  });
  const drifts = (track?.drifts ?? []).toReversed().map((drift) => {
    const { title, detail, level } = explainDrift(drift);
    return { time: new Date(drift.time), status: null, level, text: title, detail };
  });
  return [
    ...drifts,
    ...changes.map(({ time, status, text }) => ({ time, status: status as Status, text, detail: null })),
  ]
    .sort((a, b) => b.time.getTime() - a.time.getTime())
    .map((entry) => ({ ...entry, time: entry.time.toISOString() }));
}

async function copiesOf({ cluster, location, track }: Subject): Promise<MigrationDetail["sharesQueryIdWith"]> {
  if (!track?.queryId) return [];
  const peers = clusterWhere(cluster.startsWith(DEMO_PREFIX) ? ALL_DEMO_CLUSTERS : undefined);
  const rows = await db().checkpoint.findMany({
    where: { queryId: track.queryId, location: { not: location }, cluster: peers },
    select: { subjectId: true, cluster: true, location: true },
    orderBy: { location: "asc" },
    take: COPIES_SHOWN,
  });
  return rows.map(({ subjectId, ...place }) => ({ id: subjectId, ...place }));
}

export async function readMigration(cluster: string, id: string): Promise<MigrationDetail | null> {
  const [subject] = await loadSubjects(db(), [id]);
  if (subject?.cluster !== cluster) return null;
  const { track, plans, clusterEngine } = subject;
  const item = itemOf(subject);
  return {
    ...item,
    explanations: explainAll(item, track?.scannedAt),
    plan: plans.at(-1) ?? null,
    clusterEngine,
    sourcesOf: track?.lastSound ? { batch: track.lastSound.batch, version: versionOf(track.lastSound.text) } : null,
    sources: sourcesOf(track),
    planLines: planLinesOf(track),
    sharesQueryIdWith: await copiesOf(subject),
    history: await historyOf(subject),
  };
}
