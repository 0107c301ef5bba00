import { waitFor } from "./processes";

/** A table in another database needs a header as well as the prefix. */
const databaseOf = (table) => (table.includes(".") ? { database: table.split(".")[0] } : {});

export async function call(url, body?, headers = {}) {
  const json = body && !(body instanceof FormData);
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    body: json ? JSON.stringify(body) : body,
    headers: json ? { "content-type": "application/json", ...headers } : headers,
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return JSON.parse((await response.text()) || "null");
}

export const askBroker = (broker, sql) => call(`${broker.url}/query/sql`, { sql });

/** A query that fails while being optimised or pruned gets status 500; one that does not compile gets 200. */
export async function segmentsQueried(broker, sql, headers = {}) {
  const response = await fetch(`${broker.url}/query/sql`, { method: "POST", body: JSON.stringify({ sql }), headers });
  if (response.status === 500) return "fails";
  const { exceptions, numServersQueried, numSegmentsQueried } = await response.json();
  return exceptions.length > 0 && numServersQueried === 0 ? "fails" : numSegmentsQueried;
}

export const rowAt = (ts, i) => ({ ts, city: ["Oslo", "Lima"][i % 2], riderId: i, user: "u" });

export function addSchema(controller, name, { dataType, format }) {
  return call(
    `${controller}/schemas`,
    {
      schemaName: name,
      dimensionFieldSpecs: [
        { name: "city", dataType: "STRING" },
        { name: "riderId", dataType: "LONG" },
        { name: "user", dataType: "STRING" },
        { name: "offset", dataType: "LONG" },
      ],
      dateTimeFieldSpecs: [{ name: "ts", dataType, format, granularity: "1:MILLISECONDS" }],
    },
    databaseOf(name),
  );
}

function tableConfig(name, tableType, pruners, streamConfigs?) {
  return {
    tableName: name,
    tableType,
    segmentsConfig: { timeColumnName: "ts", replication: "1" },
    tenants: {},
    metadata: {},
    tableIndexConfig: { streamConfigs },
    routing: { segmentPrunerTypes: pruners },
  };
}

/** Each list of rows becomes one segment, named `<table>_<position>`. */
export async function addOfflineTable(controller, name, segments, pruners = ["time"]) {
  await call(`${controller}/tables`, tableConfig(name, "OFFLINE", pruners), databaseOf(name));
  for (const [i, rows] of segments.entries()) await addSegment(controller, name, `${name}_${i}`, rows);
}

export function addSegment(controller, table, segment, rows) {
  const settings = {
    inputFormat: "json",
    "segmentNameGenerator.type": "fixed",
    "segmentNameGenerator.configs.segment.name": segment,
  };
  const query = new URLSearchParams({
    tableNameWithType: `${table}_OFFLINE`,
    batchConfigMapStr: JSON.stringify(settings),
  });
  const form = new FormData();
  form.set("file", new Blob([rows.map((row) => JSON.stringify(row)).join("\n")]), "rows.json");
  return call(`${controller}/ingestFromFile?${query}`, form, databaseOf(table));
}

/** Reads the topic of the same name, and commits a segment every five rows. */
export function addRealtimeTable(controller, name, kafka, pruners = ["time"]) {
  const stream = {
    streamType: "kafka",
    "stream.kafka.topic.name": name,
    "stream.kafka.broker.list": kafka,
    "stream.kafka.consumer.factory.class.name": "org.apache.pinot.plugin.stream.kafka30.KafkaConsumerFactory",
    "stream.kafka.decoder.class.name": "org.apache.pinot.plugin.inputformat.json.JSONMessageDecoder",
    "stream.kafka.consumer.prop.auto.offset.reset": "smallest",
    "realtime.segment.flush.threshold.rows": "5",
  };
  return call(`${controller}/tables`, tableConfig(name, "REALTIME", pruners, stream));
}

/** Waits until every row can be queried and no segment has been added for a few seconds. */
export async function waitForRows(broker, table, rows) {
  let last = { segments: -1, since: 0 };
  await waitFor(`${rows} rows in ${table}`, async () => {
    const reply = await askBroker(broker, `SELECT COUNT(*) FROM ${table}`);
    if (reply.numSegmentsQueried !== last.segments) last = { segments: reply.numSegmentsQueried, since: Date.now() };
    return reply.resultTable.rows[0][0] === rows && (table.endsWith("_OFFLINE") || Date.now() - last.since > 5000);
  });
}
