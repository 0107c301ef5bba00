// Large shuffles on a new server: the time to go in, the time for the page's requests, and peak memory.
import { shuffleRecords } from "@/tests/support/workload";
import { type Benchmark, seconds } from "./measure";
import { bodiesOf, openPostgres, postAll, startProduct } from "./product";
import { CELLS_A_REQUEST, checkVerdict, CLUSTER, describe, type Shape, shufflePageRequests } from "./shuffle-load";

const SHAPES: Shape[] = [
  { mappers: 2000, partitions: 2000, lostMapper: 1234 },
  { mappers: 20_000, partitions: 5000, lostMapper: 12_345, packed: true },
];
const MOST_MEGABYTES = 1000;

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  for (const shape of SHAPES) {
    const records = shuffleRecords({ cluster: CLUSTER, appId: "app", ...shape });
    const bodies = [...bodiesOf(records, Math.ceil(CELLS_A_REQUEST / shape.partitions))];
    const path = `/shuffles/${CLUSTER}/app/0`;
    for (const [database, server] of Object.entries({ Postgres: postgres, embedded: undefined })) {
      await using product = await startProduct(server);
      const { api } = product;
      const input = `${describe(shape)}, ${shape.packed ? "packed" : "JSON"}, ${database}`;
      const ingest = await postAll(api, bodies);
      const page = await seconds(() => Promise.all(shufflePageRequests(path).map((request) => api.get(request))));
      await checkVerdict(api, path, shape);
      yield `${input}: in after ${ingest.toFixed(1)} s; its page's first requests took ${Math.round(1000 * page)} ms`;
      const memory = { unit: "MB", ours: product.peakMegabytes(), beside: MOST_MEGABYTES, lowerIsBetter: true };
      yield { work: "Peak memory, beside the limit", input, ...memory, target: 1 };
    }
  }
};
