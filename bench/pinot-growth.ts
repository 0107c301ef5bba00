// What a query, a changed segment and each routing request cost at ten times the segments, and ten times the history.
import type { Client } from "@/tests/support/client";
import { range } from "@/tests/support/workload";
import { type Benchmark, percentile, seconds } from "./measure";
import { MINUTE, pinotFederation } from "./pinot-inputs";
import { bodiesOf, openPostgres, postAll, startProduct } from "./product";

const QUERIES_A_MINUTE = 20;
const ROUNDS = 15;
const ROUND_QUERIES = 500;

interface Side {
  tasks: Record<string, () => Promise<number>>;
  check(): Promise<void>;
}

/** A federation with inflated traffic over `minutes` up to now. Each of its tasks gives the seconds it took. */
async function prepare(api: Client, cluster: string, size: number, minutes: number): Promise<Side> {
  const pinot = pinotFederation(cluster, size, Date.now() - (minutes + ROUNDS + 2) * MINUTE);
  const send = (records: object[], batch = 500): Promise<number> => postAll(api, [...bodiesOf(records, batch)], 1);
  await send([...pinot.inBoth(pinot.snapshot()), pinot.logicalTable], 1);
  await send(range(minutes).flatMap((minute) => pinot.inBoth(pinot.change(minute + 1))));
  await pinot.settle();
  const history = range(minutes).flatMap((minute) => pinot.queries(QUERIES_A_MINUTE, "inflated", minute));
  await send(history);

  let minute = minutes;
  const { broker, requestId, sql } = history.at(-1)!;
  const table = `/routing/tables/${cluster}/allTrips`;
  function get(path: string, query?: Record<string, string>): () => Promise<number> {
    return () => seconds(() => api.get(path, query));
  }
  // The same span of time on both sides, as a page asks for.
  const scope = { cluster, from: String(Date.now() - 120 * MINUTE) };
  const tasks: Side["tasks"] = {
    "Two snapshots of 30 changed segments": () => send(pinot.inBoth(pinot.change(++minute))),
    "500 queries": () => send(pinot.queries(ROUND_QUERIES, "inflated", minute)),
    "The inflation chart": get("/routing/inflation", scope),
    "The list of tables": get("/routing/tables", scope),
    "The list of queries": get("/routing/queries", { ...scope, order: "newest" }),
    "A table": get(table, { maxNames: "0" }),
    "A table's diagnosis": get(`${table}/brokers`),
    "A table's charts": get(`${table}/series`, scope),
    "A table's shapes": get(`${table}/shapes`, scope),
    "A query and its timeline": get(`/routing/queries/${cluster}/${broker}/${requestId}`),
    "What-if": () => seconds(() => api.post("/routing/explain", { cluster, sql, maxNames: 200 })),
  };
  return { tasks, check: () => pinot.check(api, "inflated") };
}

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  await using product = await startProduct(postgres);
  await using older = await startProduct(postgres);
  const base = await prepare(product.api, "base", 10_000, 360);
  const sides = [
    base,
    await prepare(product.api, "large", 100_000, 360),
    await prepare(older.api, "old", 10_000, 3600),
  ];
  const inputs = ["", "100,000 beside 10,000 segments", "60 beside 6 hours of history"];

  // Each round begins with a new snapshot, as each minute does.
  const times = sides.map(() => new Map<string, number[]>());
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [side, { tasks }] of sides.entries()) {
      for (const [name, task] of Object.entries(tasks)) {
        times[side].set(name, [...(times[side].get(name) ?? []), await task()]);
      }
    }
  }
  for (const { check } of sides) await check();

  const median = (side: number, name: string): number => 1000 * percentile(times[side].get(name)!.slice(1), 0.5);
  for (const side of [1, 2]) {
    for (const name of Object.keys(base.tasks)) {
      const figures = { ours: median(side, name), beside: median(0, name), unit: "ms" };
      yield { work: `Routing growth: ${name}`, input: inputs[side], ...figures, target: 1 / 1.5, lowerIsBetter: true };
    }
  }
};
