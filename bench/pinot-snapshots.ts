// The space that a day of per-minute snapshots takes, beside that of one.
import { range } from "@/tests/support/workload";
import type { Benchmark } from "./measure";
import { MINUTE, pinotFederation } from "./pinot-inputs";
import { bodiesOf, openPostgres, postAll, startProduct } from "./product";

const DAY_MINUTES = 1440;

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  await using product = await startProduct(postgres);
  async function kilobytes(): Promise<number> {
    const { rows } = await product.pool.query(
      "SELECT (pg_total_relation_size('routing_snapshots') + pg_total_relation_size('routing_versions')) / 1000.0 AS size",
    );
    return Number(rows[0].size);
  }

  const pinot = pinotFederation("day", 100_000, Date.now() - DAY_MINUTES * MINUTE);
  const empty = await kilobytes();
  await product.api.ingest(pinot.snapshot());
  const one = (await kilobytes()) - empty;
  const changes = range(DAY_MINUTES).map((minute) => pinot.change(minute + 1));
  await postAll(product.api, bodiesOf(changes, 1), 1);
  const day = (await kilobytes()) - empty;

  await product.api.ingest(pinot.queries(500, "healthy", DAY_MINUTES));
  await pinot.check(product.api, "healthy");
  yield {
    work: "A day of per-minute snapshots on disk, beside one snapshot",
    input: "100,000 segments; 10 commits and 10 deletions a minute",
    unit: "kB",
    ours: day,
    beside: one,
    target: 1 / 3,
    lowerIsBetter: true,
  };
};
