// Each chart over 30 days, beside a GROUP BY over 10 million raw rows. A chart's cost follows its buckets and series and
// not its records, so the product gets one sample a quarter of an hour, and the raw table holds each sample many times.
import assert from "node:assert/strict";
import { checkpointScan, pinotTable, range, shuffleRecords } from "@/tests/support/workload";
import { medianSeconds, type Benchmark } from "./measure";
import { bodiesOf, openPostgres, postAll, startProduct, type Bench } from "./product";

const RAW_ROWS = 10_000_000;
const QUARTER_HOUR = 900_000;
const STEP = 24 * QUARTER_HOUR;
const TABLES = 5;
const CHECKPOINTS = 500;

const end = Math.floor(Date.now() / STEP) * STEP;
const start = end - 120 * STEP;
const quarters = range((end - start) / QUARTER_HOUR).map((index) => start + index * QUARTER_HOUR);

/** A raw row, as lean as it can be: when, of what, and two numbers. */
type Sample = [time: number, subject: number, first: number, second: number];
type Reply = { series: { name: string; points: (number | null)[] }[] } & Record<string, never>;

interface Chart {
  name: string;
  path: string;
  /** Gives one `value` a row. COPIES stands for how often each sample is repeated. */
  sql: string;
  /** The same values, from the chart's reply. */
  values(reply: Reply): unknown;
}

const pointsOf = ({ series }: Reply, name: string): unknown => series.find((each) => each.name === name)!.points;
const byStep = (value: string, where = "true"): string =>
  `SELECT (${value})::float8 AS value FROM raw WHERE time >= ${start} AND ${where} GROUP BY time / ${STEP} ORDER BY time / ${STEP}`;

function* shuffles(samples: Sample[]): Generator<object> {
  for (const [index, time] of quarters.entries()) {
    const shape = { cluster: "c", appId: `app-${index}`, mappers: 2, partitions: 2, seed: index, time };
    const isDamaged = index % 50 === 0;
    for (const { partitionId, bytesWritten } of shuffleRecords(shape)) {
      if (bytesWritten) samples.push([time, 0, bytesWritten, Number(isDamaged && partitionId === 0)]);
    }
    yield* shuffleRecords({ ...shape, lostMapper: isDamaged ? 1 : undefined });
  }
}

function* queries(samples: Sample[]): Generator<object> {
  for (const [index, time] of quarters.entries()) {
    for (const subject of range(TABLES)) {
      const table = pinotTable(`c${subject}`, 10, start);
      const [needed, excess] = [1 + (index % 5), subject === 0 ? index % 4 : 0];
      samples.push([time, subject, needed + excess, needed]);
      yield { ...table.snapshot(), time };
      yield { ...table.query(3 * index, needed, excess), time };
    }
  }
}

function* scans(samples: Sample[]): Generator<object> {
  for (const day of range(30)) {
    for (const subject of range(CHECKPOINTS)) {
      const [time, isDamaged] = [start + day * 4 * STEP, (subject + day) % 25 === 0];
      samples.push([time, subject, Number(isDamaged), 0]);
      yield checkpointScan("c", `s3a://lake/${subject}`, day, time, isDamaged);
    }
  }
}

const AREAS: [(samples: Sample[]) => Iterable<object>, Chart[]][] = [
  [
    shuffles,
    [
      {
        name: "mismatches",
        path: "/shuffles/mismatches",
        sql: byStep("sum(second) / COPIES"),
        values: (reply) => pointsOf(reply, "damaged"),
      },
      {
        name: "coverage",
        path: "/shuffles/coverage",
        sql: byStep("floor(1000.0 * sum(first * (1 - second)) / sum(first)) / 10"),
        values: ({ chart }) => pointsOf(chart, "coverage"),
      },
    ],
  ],
  [
    queries,
    [
      {
        name: "inflation by table",
        path: "/routing/inflation",
        sql: `SELECT sum(first)::float8 / sum(second) AS value FROM raw WHERE time >= ${start}
          GROUP BY subject, time / ${STEP} ORDER BY subject, time / ${STEP}`,
        values: ({ series }) => series.toSorted((a, b) => a.name.localeCompare(b.name)).flatMap(({ points }) => points),
      },
      {
        name: "one table's brokers",
        path: "/routing/tables/c0/trips_REALTIME/series",
        sql: byStep("round(avg(first))", "subject = 0"),
        values: ({ items }) => pointsOf(items[0], "observed"),
      },
    ],
  ],
  [
    scans,
    [
      {
        name: "checkpoints by status",
        path: "/migrations/summary",
        sql: `SELECT count(*)::float8 AS value FROM (SELECT max(2 * time + first) % 2 AS is_damaged FROM raw GROUP BY subject) newest
          GROUP BY is_damaged ORDER BY is_damaged DESC`,
        values: ({ statuses }) => (statuses as { count: number }[]).map(({ count }) => count),
      },
    ],
  ],
];

async function fillRawTable({ pool }: Bench, samples: Sample[]): Promise<number> {
  const copies = Math.ceil(RAW_ROWS / samples.length);
  await pool.query("CREATE UNLOGGED TABLE raw (time bigint, subject int, first int, second int)");
  const columns = range(4).map((column) => samples.map((sample) => sample[column]));
  await pool.query(
    "INSERT INTO raw SELECT s.* FROM unnest($1::bigint[], $2::int[], $3::int[], $4::int[]) s, generate_series(1, $5)",
    [...columns, copies],
  );
  await pool.query("VACUUM ANALYZE");
  return copies;
}

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  for (const [records, charts] of AREAS) {
    await using product = await startProduct(postgres);
    const samples: Sample[] = [];
    await postAll(product.api, bodiesOf(records(samples), 500), 1);
    const copies = await fillRawTable(product, samples);
    for (const { name, path, sql, values } of charts) {
      const ours = (): Promise<Reply> => product.api.get(path, { from: String(start), to: String(end - 1) });
      const beside = async (): Promise<number[]> =>
        (await product.pool.query(sql.replace("COPIES", String(copies)))).rows.map(({ value }) => value);
      assert.deepEqual(values(await ours()), await beside(), name);
      const times = { ours: 1000 * (await medianSeconds(21, ours)), beside: 1000 * (await medianSeconds(1, beside)) };
      yield { work: "A 30-day chart", input: name, unit: "ms", ...times, target: 20, lowerIsBetter: true };
    }
  }
};
