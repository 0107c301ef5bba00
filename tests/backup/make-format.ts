// Stores an export of the built product for formats.db.test.ts: npx tsx tests/backup/make-format.ts NAME
// A release that adds a migration adds a folder. The folders of earlier releases never change.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { scratchDatabase } from "../support/database";
import { rowsOf } from "../support/exports";
import { makeHistory } from "../support/history";
import { listenOnLoopback } from "../support/loopback";
import { runCli, withServer } from "../support/product";

const [name = ""] = process.argv.slice(2);
assert.match(name, /^\d+$/, "Give the format's number.");
const folder = join(import.meta.dirname, "formats", name);

const receiver = createServer((_request, response) => response.end());
const receiverUrl = await listenOnLoopback(receiver.unref());

const { env, remove } = await scratchDatabase("");
const history = await withServer(env, (api) => makeHistory(api, receiverUrl));
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "history.json"), `${JSON.stringify(history)}\n`);
const { code, stderr } = await runCli(["export", join(folder, "export.gz")], env).finally(remove);
assert.equal(code, 0, stderr);
console.log(`${folder} holds rows of: ${Object.keys(rowsOf(join(folder, "export.gz"))).join(", ")}`);
