// How long a request past each limit takes to refuse, with the heap capped at 512 MB.
import assert from "node:assert/strict";
import { OVERSIZED } from "@/tests/support/oversized";
import { seconds, type Benchmark } from "./measure";
import { startProduct } from "./product";

export const benchmark: Benchmark = async function* () {
  await using product = await startProduct(undefined, { NODE_OPTIONS: "--max-old-space-size=512" });
  for (const { limit: input, body, headers, status } of OVERSIZED) {
    const bytes = Buffer.from(body());
    const ours = await seconds(async () =>
      assert.equal((await product.api.request("POST", "/ingest", bytes, headers)).status, status),
    );
    yield { work: "Refusing", input, unit: "s", ours, beside: 1, target: 1, lowerIsBetter: true };
  }
};
