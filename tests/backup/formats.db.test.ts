// Every release must open what each earlier one stored. When this fails, add a migration: never rebuild a released format.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "../channels/receivers";
import { scratchDatabase } from "../support/database";
import { answersOf, type History } from "../support/history";
import { runCli, withServer } from "../support/product";

const FORMATS = join(import.meta.dirname, "formats");
const KEEP_ALL = Object.fromEntries(
  ["BULK", "RECORDS", "CHARTS"].map((kind) => [`SHUFFLEWATCH_KEEP_${kind}_DAYS`, "36500"]),
);

test.for(readdirSync(FORMATS))("format %s opens, and its work goes on", { timeout: 300_000 }, async (name) => {
  const history: History = JSON.parse(readFileSync(join(FORMATS, name, "history.json"), "utf8"));
  const database = await scratchDatabase();
  onTestFinished(database.remove);
  const env = { ...database.env, ...KEEP_ALL };
  expect(await runCli(["import", join(FORMATS, name, "export.gz")], env)).toMatchObject({ code: 0 });

  await withServer(env, async (api) => {
    expect(await answersOf(api, history.time)).toEqual(history.answers);
    expect(await api.as(history.token).list("/incidents")).toHaveLength(3);
    expect(await api.ingest(history.sent)).toMatchObject({ accepted: 0 });

    await api.ingest(history.unsent);
    expect(await api.get("/shuffles/unfinished/app/0")).toMatchObject({ status: "verified" });
  });

  expect(await runCli(["rejudge"], env)).toMatchObject({ code: 0, stderr: "" });

  await withServer(env, async (api) => {
    expect(await answersOf(api, history.time)).toEqual(history.answers);

    const receiver = await startReceiver();
    await api.request("PATCH", `/channels/${history.channel.id}`, { url: receiver.url });
    await api.post(`/channels/${history.channel.id}/test`);
    const [{ body, headers }] = receiver.requests;
    expect(new Webhook(history.channel.secret).verify(body, headers)).toHaveProperty("type");
  });
});
