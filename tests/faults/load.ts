import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, onTestFinished } from "vitest";
import { type Client, createClient } from "../support/client";
import { scratchDatabase } from "../support/database";
import { chartTotals } from "../support/history";
import { serve } from "../support/product";
import { verdictsOf } from "../support/verdicts";
import { inBatches, mixedRound, range } from "../support/workload";

export const TOKEN = "fault-run";

const SENDERS = 4;
const BATCH = 25;
const time = Date.now() - 5 * 60_000;

// Every run sends the same rounds, so one server that is left in peace serves them all for comparison.
const peacefulDatabase = await scratchDatabase("");
const peacefulServer = await serve({ ...peacefulDatabase.env, SHUFFLEWATCH_ADMIN_TOKEN: TOKEN });
afterAll(() => peacefulServer.stop().then(peacefulDatabase.remove));
const undisturbed = createClient(peacefulServer.url, TOKEN);

/** The charts would show a record that was counted twice. */
const conclusionsOf = async (api: Client, cluster: string) => ({
  ...(await verdictsOf(api, cluster)),
  mismatches: await chartTotals(api, "/shuffles/mismatches", time, cluster),
  coverage: { ...(await api.get("/shuffles/coverage", { cluster })), chart: undefined },
});

/** Senders that keep a ledger outside the server. A batch is repeated until it is acknowledged, and never after. */
export function startLoad(url: string) {
  const api = createClient(url, TOKEN);
  const tally = { rounds: 0, acknowledged: 0, failedAttempts: 0, unexpected: [] as string[] };
  let [isStopping, isAbandoned] = [false, false];
  onTestFinished(() => void (isStopping = isAbandoned = true));

  async function deliver(batch: object[]) {
    for (; !isAbandoned; await sleep(100)) {
      const reply = await api.request("POST", "/ingest", batch).catch(() => null);
      if (reply?.status === 200 && reply.body.rejected.length === 0) return void (tally.acknowledged += batch.length);
      tally.failedAttempts++;
      if (reply && !(reply.status === 503 && reply.headers.has("retry-after")))
        return void tally.unexpected.push(reply.text);
    }
  }

  const senders = range(SENDERS).map(async () => {
    while (!isStopping) {
      for (const batch of inBatches(mixedRound(tally.rounds++, time).records, BATCH)) await deliver(batch);
    }
  });

  return {
    tally,
    /** Waits until the server acknowledges a batch or two for each sender. */
    async flowing() {
      const before = tally.acknowledged;
      await expect.poll(() => tally.acknowledged, { timeout: 120_000 }).toBeGreaterThan(before + SENDERS * BATCH);
    },
    /** Stops, and checks the ledger against the server, and the server against one that was left in peace. */
    async verify(title: string) {
      isStopping = true;
      await Promise.all(senders);
      expect(tally.unexpected).toEqual([]);
      const rounds = range(tally.rounds).map((round) => mixedRound(round, time));
      for (const group of inBatches(rounds, 20)) {
        const records = group.flatMap(({ records }) => records);
        await undisturbed.ingest(records);
        for (const { cluster } of group) {
          const [found, right] = await Promise.all([conclusionsOf(api, cluster), conclusionsOf(undisturbed, cluster)]);
          expect(found).toEqual(right);
        }
        expect(await api.ingest(records)).toMatchObject({ accepted: 0, duplicates: records.length });
      }
      console.log(
        `${title}: ${tally.acknowledged} acknowledged records, ${tally.failedAttempts} failed attempts, none lost`,
      );
    },
  };
}
