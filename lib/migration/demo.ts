import { NAMING_FLAG, upgradeConfig } from "@/lib/shared/spark-settings";
import { HOUR_MS } from "@/lib/shared/units";
import type { Files, Mode } from "./rules/scan";

const BATCHES_PER_HOUR = 60;
const SCAN_HOURS_AGO = [23, 20, 17, 14, 11, 8, 5, 3, 1, 0.01];

type Source = { name: string; kind: "kafka" | "delta" | "file" };

interface Query {
  name: string;
  sources: Source[];
  /** East runs a build that can upgrade; west runs stock Spark. */
  cluster?: "demo:west";
  stateful?: boolean;
  mode?: Mode;
  /** Hours ago. */
  plannedAt?: number;
  upgradedAt?: number;
  stoppedAt?: number;
  names?: (string | null)[];
  config?: Record<string, string>;
  fault?: "swap" | "open batch" | "empty file" | "topic reset" | "no batches";
}

const kafka = (name: string): Source => ({ name, kind: "kafka" });
const delta = (name: string): Source => ({ name, kind: "delta" });
const files = (name: string): Source => ({ name, kind: "file" });

const QUERIES: Query[] = [
  {
    name: "settlements",
    sources: [kafka("payments"), kafka("refunds"), delta("merchants")],
    plannedAt: 9,
    upgradedAt: 3,
    stoppedAt: 3,
    fault: "swap",
  },
  { name: "ad-impressions", sources: [kafka("impressions")], cluster: "demo:west", stoppedAt: 1, fault: "empty file" },
  { name: "device-telemetry", sources: [kafka("telemetry")], cluster: "demo:west", fault: "topic reset" },
  { name: "orders-enriched", sources: [kafka("orders"), delta("customers")], plannedAt: 22, upgradedAt: 17 },
  { name: "invoices", sources: [files("invoices"), files("credit_notes")], plannedAt: 21, upgradedAt: 14 },
  { name: "page-views", sources: [kafka("page_views")], plannedAt: 19, upgradedAt: 11 },
  { name: "search-logs", sources: [kafka("searches")], plannedAt: 16, upgradedAt: 8, names: [null] },
  { name: "inventory", sources: [delta("stock"), kafka("shipments")], plannedAt: 12, upgradedAt: 5 },
  {
    name: "fraud-signals",
    sources: [kafka("logins"), kafka("card_checks")],
    plannedAt: 4,
    upgradedAt: 0.01,
    stoppedAt: 0.01,
    fault: "open batch",
  },
  { name: "sessions", sources: [kafka("clicks"), files("app_events")], stateful: true, plannedAt: 10, stoppedAt: 3 },
  { name: "returns", sources: [files("returns")], plannedAt: 7, stoppedAt: 5 },
  { name: "price-changes", sources: [delta("prices")], plannedAt: 6 },
  { name: "deliveries", sources: [kafka("gps"), kafka("routes")], plannedAt: 13, stoppedAt: 8, fault: "open batch" },
  {
    name: "loyalty",
    sources: [kafka("points"), delta("members")],
    plannedAt: 15,
    names: ["loyalty-points", "members"],
    config: {},
  },
  { name: "support-tickets", sources: [kafka("tickets")], plannedAt: 18, config: { [NAMING_FLAG]: "true" } },
  { name: "live-bids", sources: [kafka("bids")], mode: "real-time", plannedAt: 2 },
  { name: "audit-trail", sources: [files("audit")] },
  { name: "email-events", sources: [kafka("email_events")], stateful: true },
  { name: "partner-feed", sources: [files("partner_feed")], fault: "no batches" },
  { name: "clickstream", sources: [kafka("clickstream"), delta("campaigns")], cluster: "demo:west", stateful: true },
  { name: "sensor-archive", sources: [files("sensors")], cluster: "demo:west" },
];

const batchAt = (index: number, hoursAgo: number): number =>
  4000 + index * 917 + Math.round((24 - hoursAgo) * BATCHES_PER_HOUR);
const uuid = (seed: number): string =>
  `${(Math.imul(seed + 1, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0")}-52b4-4d0b-9d53-0c8a1f3e7b21`;

function offsetOf({ name, kind }: Source, step: number): string {
  const pace = name.length * 131;
  if (kind === "file") return JSON.stringify({ logOffset: step });
  if (kind === "kafka")
    return JSON.stringify({ [name]: { 0: step * pace, 1: step * (pace + 17), 2: step * (pace - 29) } });
  return JSON.stringify({
    sourceVersion: 1,
    reservoirId: uuid(pace + name.charCodeAt(0)),
    reservoirVersion: step >> 2,
    index: -1,
    isStartingVersion: false,
  });
}

function sourceLog(dir: string, { name }: Source, step: number): Files {
  const entry = `v1\n${JSON.stringify({ path: `s3a://lake/landing/${name}/part-${step}.json`, batchId: step })}`;
  const compacted = step - ((step + 1) % 10);
  const names = [`${compacted}.compact`, ...Array.from({ length: step - compacted }, (_, at) => compacted + at + 1)];
  return Object.fromEntries(
    names.map((file, at) => [`sources/${dir}/${file}`, at === names.length - 1 ? entry : null]),
  );
}

function scanOf(query: Query, index: number, hoursAgo: number, now: number): Files {
  const { sources, fault, names = sources.map(({ name }) => name) } = query;
  const scan: Files = { metadata: JSON.stringify({ id: uuid(index) }), ...(query.stateful && { "state/0/": null }) };
  if (fault === "no batches") return scan;
  const hasStopped = hoursAgo <= (query.stoppedAt ?? -1);
  const newest = batchAt(index, Math.max(hoursAgo, query.stoppedAt ?? 0));
  const upgradeBatch = query.upgradedAt === undefined ? Infinity : batchAt(index, query.upgradedAt);
  const stepOf = (batch: number): number => (batch >= upgradeBatch ? batch - 1 : batch);

  for (let batch = newest - 2; batch <= newest; batch++) {
    const isV2 = batch >= upgradeBatch;
    const sinceReset = fault === "topic reset" ? batch - batchAt(index, 5) : -1;
    const offsets = sources.map((source) => offsetOf(source, sinceReset >= 0 ? sinceReset : stepOf(batch)));
    if (isV2 && fault === "swap") offsets.unshift(...offsets.splice(1, 1));
    const batchTimestampMs = Math.round(now - (batchAt(index, 0) - batch) * (HOUR_MS / BATCHES_PER_HOUR));
    const conf = { "spark.sql.shuffle.partitions": "200", ...(isV2 && { [NAMING_FLAG]: String(names[0] !== null) }) };
    const lines = isV2 ? offsets.map((offset, line) => `${names[line] ?? line}:${offset}`) : offsets;
    scan[`offsets/${batch}`] = [
      isV2 ? "v2" : "v1",
      JSON.stringify({ batchWatermarkMs: 0, batchTimestampMs, conf }),
      ...lines,
    ].join("\n");
    const isOpen =
      batch === newest && (hasStopped ? fault === "open batch" || fault === "empty file" : batch !== upgradeBatch);
    if (!isOpen) scan[`commits/${batch}`] = 'v1\n{"nextBatchWatermarkMs":0}';
  }
  if (hasStopped && fault === "empty file") scan[`offsets/${newest}`] = "";
  for (const [line, source] of sources.entries()) {
    if (source.kind !== "file") continue;
    Object.assign(scan, sourceLog(String(line), source, Math.min(newest, upgradeBatch - 1)));
    if (newest >= upgradeBatch) Object.assign(scan, sourceLog(source.name, source, stepOf(newest)));
  }
  return scan;
}

/** A day in which one cluster moves its queries to V2, with a checkpoint in each state. */
export function demoRecords(now: number): { type: string; time: number }[] {
  const ago = (hours: number): number => Math.round(now - hours * HOUR_MS);
  const engines = [
    {
      type: "migration.engine",
      cluster: "demo:east",
      time: ago(23.5),
      engine: { canUpgrade: true, version: "4.2.0-upgrade" },
    },
    {
      type: "migration.engine",
      cluster: "demo:west",
      time: ago(23.5),
      engine: { canUpgrade: false, version: "4.1.2" },
    },
  ];
  const reports = QUERIES.flatMap((query, index) => {
    const subject = { cluster: query.cluster ?? "demo:east", location: `s3a://lake/checkpoints/${query.name}` };
    const sourceNames = query.names ?? query.sources.map(({ name }) => name);
    const plan = {
      type: "migration.plan",
      ...subject,
      sourceNames,
      config: query.config ?? upgradeConfig(sourceNames),
    };
    const scans = SCAN_HOURS_AGO.map((hoursAgo) => ({
      type: "migration.checkpoint",
      ...subject,
      time: ago(hoursAgo),
      queryName: query.name,
      mode: query.mode,
      running: hoursAgo > (query.stoppedAt ?? -1),
      files: scanOf(query, index, hoursAgo, now),
    }));
    return query.plannedAt === undefined ? scans : [...scans, { ...plan, time: ago(query.plannedAt) }];
  });
  return [...engines, ...reports].sort((a, b) => a.time - b.time);
}
