import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { createClient, type Client } from "../support/client";
import { scratchDatabase } from "../support/database";
import { serve } from "../support/product";
import { verdictsOf } from "../support/verdicts";
import { inGroups, mixedRound, range } from "../support/workload";

export const TOKEN = "fault-run";

const SENDERS = 4;

/** Senders that keep a ledger outside the server. A batch is repeated until it is acknowledged, and never after. */
export function startLoad(url: string) {
  const api = createClient(url, TOKEN);
  const time = Date.now() - 5 * 60_000;
  const tally = { rounds: 0, acknowledged: 0, failedAttempts: 0, unexpected: [] as string[] };
  let isStopping = false;

  async function deliver(batch: object[]) {
    for (; ; await sleep(100)) {
      const reply = await api.request("POST", "/ingest", batch).catch(() => null);
      if (reply?.status === 200 && reply.body.rejected.length === 0) return void (tally.acknowledged += batch.length);
      tally.failedAttempts++;
      if (reply && !(reply.status === 503 && reply.headers.has("retry-after")))
        return void tally.unexpected.push(reply.text);
    }
  }

  const senders = range(SENDERS).map(async () => {
    while (!isStopping) {
      for (const batch of inGroups(mixedRound(tally.rounds++, time).records, 25)) await deliver(batch);
    }
  });

  return {
    tally,
    /** Waits until the server acknowledges something new. */
    async flowing() {
      const before = tally.acknowledged;
      await expect.poll(() => tally.acknowledged, { timeout: 120_000 }).toBeGreaterThan(before);
    },
    /** Stops, and checks the ledger against the server, and the server against one that was left in peace. */
    async verify(title: string) {
      isStopping = true;
      await Promise.all(senders);
      expect(tally.unexpected).toEqual([]);
      const rounds = range(tally.rounds).map((round) => mixedRound(round, time));
      await expectSameAsUndisturbed(api, rounds);
      const replay = await api.ingest(rounds.flatMap(({ records }) => records));
      expect(replay).toMatchObject({ accepted: 0, duplicates: tally.acknowledged });
      console.log(
        `${title}: ${tally.acknowledged} acknowledged records, ${tally.failedAttempts} failed attempts, none lost`,
      );
    },
  };
}

async function expectSameAsUndisturbed(api: Client, rounds: ReturnType<typeof mixedRound>[]) {
  const database = await scratchDatabase("");
  const server = await serve({ ...database.env, SHUFFLEWATCH_ADMIN_TOKEN: TOKEN });
  try {
    const undisturbed = createClient(server.url, TOKEN);
    for (const group of inGroups(rounds, 20)) await undisturbed.ingest(group.flatMap(({ records }) => records));
    for (const { cluster } of rounds)
      expect(await verdictsOf(api, cluster)).toEqual(await verdictsOf(undisturbed, cluster));
  } finally {
    await server.stop();
    await database.remove();
  }
}
