import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findingsOf, MAX_TIME, parseQuery, schemaProblem, timeLiteral, timeMillis } from "@/lib/routing/rules/pruning";
import vectors from "../vectors/pinot/pruning.json";
import { DAY, HOUR, indexOfRecords, NOW, planSql, planWhere, schemaOf } from "./support";

const from = (min) => [{ min: BigInt(min), max: MAX_TIME }];

test.each([
  "SELECT * FROM trips WHERE ts >= 5 LIMIT 5, 10",
  "SELECT * FROM trips WHERE ts >= 5 ORDER BY ts DESC NULLS LAST, city LIMIT 10 OFFSET 20",
  "SELECT * FROM trips WHERE ts >= 5 OFFSET 5 ROWS FETCH NEXT 10 ROWS ONLY",
  "select `city` from `trips` where `ts` >= 5",
  "SELECT user, offset FROM trips WHERE user = 'a' AND offset > 3 AND ts!=-1 AND ts>=5",
  "\uFEFFSELECT *\r\nFROM trips -- where\r\nWHERE ts >= 5;\r\n",
  "SELECT * FROM db.trips_OFFLINE WHERE Trips.TS >= 5 option(timeoutMs=100, skipUpsert=true);",
  "SELECT COUNT(DISTINCT city) n, EXTRACT(DAY FROM ts) AS \"day\", a['k'].b FROM trips WHERE ts >= 5 GROUP BY 2 HAVING n > 1",
  "SELECT CASE WHEN a IS DISTINCT FROM b THEN 'x' ELSE 'y' END, CAST(a AS DECIMAL(10, 2)) FROM trips WHERE ts >= 5",
  "SELECT * FROM trips WHERE JSON_MATCH(tags, '\"$.a\"=''select''') AND städte NOT LIKE 'O%' AND active AND ts >= 5",
  "SELECT * FROM trips WHERE city IN (lower('X')) AND IN_SUBQUERY(a, 'SELECT 1') = 1 AND ts >= +5",
  "SELECT * FROM trips WHERE ('all' = 'all' OR city = 'all') AND ts >= 5",
])("reads %s", (sql) => {
  expect(planSql(sql)).toMatchObject({ ok: true, windows: from(5) });
});

test.each([
  ["TIMESTAMPADD(DAY, -1, now())", NOW - DAY],
  ["date_add('MONTH', -1, now())", Date.UTC(2025, 1, 10, 12)],
  ["DATE_TRUNC('week', now())", Date.UTC(2025, 2, 10)],
  ["dateTrunc('DAY', now(), 'MILLISECONDS', 'Asia/Kolkata')", Date.UTC(2025, 2, 9, 18, 30)],
  ["round(now() - 1, 3600000)", NOW - HOUR],
  ["now() - now() % 86400000", NOW - 12 * HOUR],
  ["CAST(now() / 1000 AS BIGINT) * 1000", NOW],
  ["ago('-PT1.5S')", NOW + 1500],
  ["fromDateTime('Mar 9, 2025 7:05 pm', 'MMM d, yyyy h:mm a')", Date.UTC(2025, 2, 9, 19, 5)],
  ["fromDateTime('2024-11-03 01:30', 'yyyy-MM-dd HH:mm', 'America/New_York')", Date.UTC(2024, 10, 3, 5, 30)],
  ["fromDateTime('soon', 'yyyy', 'UTC', 7)", 7],
])("evaluates %s", (expression, millis) => {
  expect(planWhere(`ts >= ${expression}`).windows).toEqual(from(millis));
});

test("gives the table, the options and the shape", () => {
  const query = parseQuery(
    "SET enableMultiClusterRouting = 'TRUE'; select count(*) from all_trips where ts in (1,2, 3) and city='it''s' /* x */",
  );
  expect(query).toMatchObject({ table: "all_trips", multiCluster: true, multiStage: false });
  expect(query.shape).toBe("SELECT count(*) FROM all_trips WHERE ts IN (?) AND city = ?");
  expect(parseQuery("SELECT * FROM t OPTION(useMultistageEngine=true)")).toMatchObject({
    multiCluster: undefined,
    multiStage: true,
  });
  expect(planWhere("ts > ago('PT1H') AND City = 'x'")).toMatchObject({
    usesClock: true,
    filteredColumns: ["ts", "city"],
  });
});

test.each([
  ["rejected", "SELECT * FROM trips WHERE ts > ago('P1W')"],
  ["rejected", "SELECT * FROM trips WHERE ts = NULL"],
  ["rejected", "SELECT * FROM trips WHERE ts BETWEEN riderId AND 5"],
  ["rejected", "SELECT * FROM trips WHERE riderId > 'x' AND ts > 5"],
  ["unreadable", "SELECT COUNT(*) FROM trips WHERE (ts >"],
  ["unreadable", "SELECT * FROM trips WHERE ts > 5 AND city = 'Os"],
  ["unreadable", "SELECT * FROM trips WHERE ts > ? AND city = ?"],
  ["unreadable", "SELECT * FROM trips WHERE ts > 5 GROUP"],
  ["unreadable", "SELECT * FROM trips WHE"],
  ["unknowable", "EXPLAIN PLAN FOR SELECT * FROM trips"],
  ["unknowable", "SELECT * FROM trips JOIN riders ON trips.riderId = riders.id"],
  ["unknowable", "SELECT * FROM trips WHERE riderId IN (SELECT id FROM riders)"],
  ["unknowable", "WITH recent AS (SELECT * FROM trips) SELECT * FROM recent"],
  ["unknowable", "SET sampler = 'small'; SELECT * FROM trips"],
  ["unknowable", "SELECT * FROM trips WHERE ts > ourOwnFunction(5)"],
])("%s, and still filed under its table: %s", (kind, sql) => {
  expect(planSql(sql)).toMatchObject({ ok: false, kind, table: "trips" });
});

describe("limits", () => {
  const list = (length) => Array.from({ length }, (_, i) => 2 * i).join();

  test.each([
    ["brackets", "(".repeat(200_000), /nested/],
    ["NOTs", `${"NOT ".repeat(200_000)}ts > 5`, /nested/],
    ["calls", "f(".repeat(100_000), /nested/],
    ["a chain of sums", `ts > 1${"+1".repeat(100_000)}`, /nested/],
    ["a chain of tests", `ts${" IS NULL".repeat(100_000)}`, /nested/],
    ["an IN list", `ts IN (${list(100_001)})`, /100,000 values/],
    ["a megabyte of small words", `${"1=1 OR ".repeat(149_000)}ts > 5`, /250,000 words/],
    ["calls that need a calendar", `ts IN (${list(1001).replace(/\d+/g, "year($&, 'CET')")})`, /1,000 function calls/],
    ["a long list, negated often", `${"NOT ".repeat(200)}ts IN (${list(100_000)})`, /time intervals/],
  ])("%s", (_, filter, detail) => {
    expect(planWhere(filter)).toMatchObject({
      ok: false,
      kind: "unreadable",
      table: "trips",
      detail: expect.stringMatching(detail),
    });
  });

  test("dates", () => {
    const days = (length) => list(length).replace(/\d+/g, (n) => `'${new Date(n * DAY).toISOString().slice(0, 10)}'`);
    for (const schema of [schemaOf("SIMPLE_DATE_FORMAT|yyyy-MM-dd", "STRING"), schemaOf("TIMESTAMP", "TIMESTAMP")]) {
      expect(planWhere(`ts IN (${days(10_000)})`, schema).windows).toHaveLength(10_000);
      expect(planWhere(`ts IN (${days(10_001)})`, schema).detail).toMatch(/10,000 dates/);
    }
  });

  test("sit above what generated SQL brings", () => {
    expect(planSql(`SELECT ${list(5000).replace(/\d+/g, "SUM(c$&)")} FROM trips WHERE ts >= 5`).windows).toEqual(
      from(5),
    );
    expect(planWhere(`ts IN (${list(100_000)})`).windows).toHaveLength(100_000);
    expect(planWhere(list(20_000).replace(/\d+/g, "ts = $&").replaceAll(",", " OR ")).windows).toHaveLength(20_000);
    expect(planWhere(`${"(".repeat(200)}ts >= 5${" AND city = 'x')".repeat(200)}`).windows).toEqual(from(5));
  });
});

test.each([
  ["ts != ts", []],
  ["ts - ts != 0", []],
  ["ts < ts", null],
  ["NOT (ts >= ts)", null],
  ["dateTrunc('DAY', ts) > 0.5 AND riderId = 0.5", []],
])("folds only what the broker folds: %s", (filter, windows) => {
  expect(planWhere(filter)).toMatchObject({ ok: true, windows });
});

test("a hybrid table's halves are cut at the boundary", () => {
  const half = (side, filter) => planWhere(filter, undefined, { boundary: { side, value: "100" } }).windows;
  expect(half("offline", "ts >= 50")).toEqual([{ min: 50n, max: 100n }]);
  expect(half("realtime", "ts >= 50")).toEqual(from(101));
  expect(half("realtime", "ts <= 100")).toEqual([]);
  expect(half("offline", "1 = 0")).toEqual([]);
});

test("a time survives the trip through each format", () => {
  for (const { timeColumn } of Object.values(vectors.tables)) {
    const schema = { timeColumn, timePruner: true };
    const literal = timeLiteral(schema, BigInt(NOW));
    const millis = timeMillis(schema, literal.replaceAll("'", ""));
    expect(NOW - Number(millis)).toBeLessThan(DAY);
    expect(timeLiteral(schema, millis)).toBe(literal);
  }
});

test("names what is wrong with a schema", () => {
  expect(schemaProblem(schemaOf())).toBeNull();
  expect(schemaProblem(schemaOf("1:FORTNIGHTS:EPOCH"))).toMatch(/FORTNIGHTS/);
  expect(schemaProblem(schemaOf("SIMPLE_DATE_FORMAT|yyyy-bb"))).toMatch(/bb/);
  expect(schemaProblem(schemaOf("EPOCH", "LONG", { brokerTimeZone: "Mars/Olympus" }))).toMatch(/Mars/);
});

test("damaged queries get an answer or a refusal, never an exception", () => {
  const pieces =
    `( ) , ' " - * / % = < NOT AND OR IN BETWEEN IS NULL TRUE CASE END AS ts 0 -1 1e999 0.5 '' 'DAY' 'UTC' '1e999999999'
    9223372036854775807 now() cast( not() "and"() "in"() "not"() "between"(ts) dateTrunc( dateAdd('YEAR', toDateTime( round( SET ; OPTION(`.split(
      /\s+/,
    );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom("", ...pieces)), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...vectors.cases), edits, ({ sql, table }, changes) => {
    const words = sql.split(/(?<=[ (,])|(?=[),])/);
    for (const [at, removed, piece] of changes)
      words.splice(words.length - 1 - (at % words.length), removed, ` ${piece} `);
    const { timeColumn, segments } = vectors.tables[table];
    const plan = planSql(words.join(""), { timeColumn, timePruner: true });
    if (plan.ok) expect(findingsOf(plan, indexOfRecords(segments))).toBeInstanceOf(Array);
    else expect(plan.detail).not.toBe("");
  });
  fc.assert(property, { seed: 5, numRuns: 5000 });
});

test("any text gets an answer or a refusal", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(..."ts01e.,;-/*'\"`()[]<=\n ") }),
  );
  const property = fc.property(
    fc.constantFrom("", "SET ", "SELECT ", "SELECT * FROM t WHERE "),
    text,
    (start, rest) => {
      const plan = planSql(start + rest);
      expect(plan.ok || plan.detail.length > 0).toBe(true);
    },
  );
  fc.assert(property, { seed: 6, numRuns: 5000 });
});
