// A little of everything that a server stores, and what the server says about it.
import type { Client } from "./client";
import { checkpointScan, pinotTable, range, shuffleRecords } from "./workload";
import { pick, verdictsOf } from "./verdicts";

export const AWKWARD_TEXT = 'a "quoted", (bracketed) \\ back\\slash, {NULL}\ttab\nline é 日本 🙂';

/** Reports of every area. With `isFaulty`, each area has an incident. */
export function reportsOf(cluster: string, time: number, isFaulty: boolean): Record<string, unknown>[] {
  const table = pinotTable(cluster, 8, time);
  const snapshot = table.snapshot();
  const location = `s3a://lake/${cluster}`;
  const shuffle = [
    ...shuffleRecords({ cluster, appId: "app", mappers: 3, partitions: 2, lostMapper: isFaulty ? 1 : undefined, time }),
  ];
  const [crc32, bytesWritten] = [shuffle[1].crc32PerPartition[1], shuffle[1].bytesWrittenPerPartition[1]];
  const rangeRead = { ...shuffle.at(-1), seq: shuffle.length, startMapIndex: 0, endMapIndex: 1, crc32, bytesWritten };
  return [
    ...shuffle,
    rangeRead,
    snapshot,
    ...[0, 3, 6].map((id) => table.query(id, 2, isFaulty ? 6 : 0)),
    { type: "routing.probe", cluster, time: time + 2000, broker: "broker-1", table: snapshot.table, segments: [] },
    { type: "migration.engine", cluster, time, engine: { canUpgrade: true } },
    { type: "migration.plan", cluster, time, location, sourceNames: ["orders"] },
    ...range(2).map((batch) => checkpointScan(cluster, location, batch, time + batch, isFaulty && batch === 1)),
    { type: "agent.heartbeat", cluster, time, name: "logs-0", kind: "logs", intervalSeconds: 60, signOff: true },
  ];
}

/** Fills a new server. The channel is left turned off, so that no copy of this data sends anything. */
export async function makeHistory(api: Client, receiverUrl: string) {
  const time = Date.now() - 60_000;
  const channel = await api.post("/channels", { kind: "webhook", name: "On call", url: receiverUrl });
  const { token } = await api.post("/tokens", { name: "Reader", scope: "read" });
  const unfinished = [...shuffleRecords({ cluster: "unfinished", appId: "app", mappers: 4, partitions: 3, time })];
  const sent = [...reportsOf("healthy", time, false), ...reportsOf("faulty", time, true), ...unfinished.slice(0, 3)];
  await api.ingest(sent);
  await api.request("POST", "/ingest", { type: "shuffle.mapper" });
  const { id } = (await api.list("/incidents")).find(({ area }) => area === "shuffle");
  await api.post(`/incidents/${id}/acknowledge`);
  await api.post(`/incidents/${id}/notes`, { text: AWKWARD_TEXT });
  await api.request("PATCH", `/channels/${channel.id}`, { enabled: false });
  const answers = await answersOf(api, time);
  return {
    time,
    token,
    channel: { id: channel.id, secret: channel.secret },
    // A heartbeat is news each time it arrives.
    sent: sent.filter(({ type }) => type !== "agent.heartbeat"),
    unsent: unfinished.slice(3),
    answers,
  };
}

export type History = Awaited<ReturnType<typeof makeHistory>>;

/** The sum of each line of a chart, which does not depend on how finely it is drawn. */
export async function chartTotals(api: Client, path: string, time: number, cluster = "") {
  const [from, to] = [time - 3_600_000, time + 3_600_000].map((at) => new Date(at).toISOString());
  const { series } = await api.get(path, { from, to, cluster });
  return series.map(({ name, points }) => [name, points.reduce((sum, point) => sum + point, 0)]);
}

/** Only what stays the same however long the data has lain. */
export async function answersOf(api: Client, time: number) {
  const { id } = (await api.list("/incidents")).find(({ area }) => area === "shuffle");
  const notes = (await api.list(`/incidents/${id}/timeline`)).filter(({ kind }) => kind === "note");
  return {
    healthy: await verdictsOf(api, "healthy"),
    faulty: await verdictsOf(api, "faulty"),
    mismatchChart: await chartTotals(api, "/shuffles/mismatches", time),
    notes: pick(notes, "text"),
    channels: pick(await api.list("/channels"), "id", "name", "kind", "enabled"),
    tokens: pick(await api.list("/tokens"), "id", "name", "scope"),
  };
}
