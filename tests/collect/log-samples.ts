import { readFileSync } from "node:fs";
import { Harvest } from "@/lib/collect/logs/parse/harvest";
import { LogReader } from "@/lib/collect/logs/parse/log-reader";

const vector = (path) => readFileSync(new URL(`../vectors/${path}`, import.meta.url), "utf8");

export const celebornLog = (name) => vector(`celeborn/logs/${name}`);
export const celebornCases = JSON.parse(celebornLog("expected.json"));
export const brokerLog = vector("pinot/broker-query.log");
export const brokerCases = JSON.parse(vector("pinot/broker-query.expected.json")).records;

/** The records that one run over these logs would send, as JSON gives them back. */
export function read(logs, { chunkBytes = 65536, path = "some.log", ...settings } = {}) {
  const harvest = new Harvest("east", () => Date.UTC(2030, 0));
  for (const log of [logs].flat()) {
    const reader = new LogReader(harvest, path, { timeZone: "UTC", broker: "b1", ...settings });
    const bytes = Buffer.from(log);
    for (let at = 0; at < bytes.length; at += chunkBytes) reader.push(bytes.subarray(at, at + chunkBytes));
    reader.end();
  }
  harvest.release(0);
  const records = JSON.parse(JSON.stringify(harvest.takeRecords()));
  const failures = records.filter(({ reason }) => reason && !/_match$|_skipped$/.test(reason));
  return { records, failures, harvest };
}

export function queryLine(
  id,
  sql = "SELECT 1 FROM orders",
  prefix = "2026/03/10 09:00:01.104 INFO [QueryLogger] [t] ",
) {
  const fields = brokerLog.slice(brokerLog.indexOf(",table="), brokerLog.indexOf(",query="));
  return `${prefix}requestId=${id}${fields},query=${sql}\n`;
}
