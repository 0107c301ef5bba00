// What a cell, a read and each page's requests cost at ten times the mappers, partitions or history.
import type { Client } from "@/tests/support/client";
import { HOUR, range, shuffleRecords } from "@/tests/support/workload";
import { type Benchmark, medianSeconds, type Row } from "./measure";
import { bodiesOf, openPostgres, postAll, startProduct } from "./product";
import { CLUSTER, describe, loadOf, sendRepeatedly, type Shape, shufflePageRequests } from "./shuffle-load";

const BASE: Shape = { mappers: 100, partitions: 10_000, packed: true, lostMapper: 42 };
const HISTORY = 2000;

const LIST_PAGES: Record<string, string[]> = {
  "the list of shuffles": ["/shuffles", "/shuffles/coverage", "/shuffles/mismatches"],
  "the list of applications": ["/shuffles/applications"],
  "the list of failures": ["/shuffles/failures"],
};

type Costs = Record<string, [value: number, unit: string]>;

async function pageCost(api: Client, requests: string[]): Promise<Costs[string]> {
  return [1000 * (await medianSeconds(30, () => Promise.all(requests.map((path) => api.get(path))))), "ms"];
}

async function costsOf(api: Client, shape: Shape): Promise<Costs> {
  const { path, mapperSeconds, readerSeconds } = await sendRepeatedly(api, loadOf(shape));
  return {
    "a cell": [(1e9 * mapperSeconds) / (shape.mappers * shape.partitions), "ns"],
    "a read": [(1e6 * readerSeconds) / shape.partitions, "µs"],
    "a shuffle's page": await pageCost(api, shufflePageRequests(path)),
  };
}

/** Small shuffles over the last day, one in twenty with a lost mapper. */
function* history(first: number, end: number): Generator<object> {
  for (const nth of range(end).slice(first)) {
    const time = Date.now() - ((nth * 7_777_777) % (23 * HOUR));
    const lostMapper = nth % 20 === 0 ? 1 : undefined;
    yield* shuffleRecords({ cluster: CLUSTER, appId: `app-${nth}`, mappers: 3, partitions: 3, lostMapper, time });
  }
}

function* compare(input: string, before: Costs, after: Costs): Generator<Row> {
  for (const [what, [ours, unit]] of Object.entries(after)) {
    const figures = { ours, beside: before[what][0], target: 1 / 1.5, lowerIsBetter: true };
    yield { work: `Growth: ${what}, beside a tenth`, input, unit, ...figures };
  }
}

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  await using product = await startProduct(postgres);
  const { api, pool } = product;
  async function costsWithHistory(first: number, end: number): Promise<Costs> {
    await postAll(api, bodiesOf(history(first, end), 700), 2);
    // As autovacuum would have, over the day that this history stands for.
    await pool.query("ANALYZE");
    const costs = await costsOf(api, BASE);
    for (const [page, requests] of Object.entries(LIST_PAGES)) costs[page] = await pageCost(api, requests);
    return costs;
  }
  const base = await costsWithHistory(0, HISTORY);
  for (const field of ["mappers", "partitions"] as const) {
    const shape = { ...BASE, [field]: 10 * BASE[field] };
    yield* compare(`ten times the ${field}: ${describe(shape)}`, base, await costsOf(api, shape));
  }
  const input = `ten times the history: ${(10 * HISTORY).toLocaleString("en")} shuffles`;
  yield* compare(input, base, await costsWithHistory(HISTORY, 10 * HISTORY));
};
