// Runs a command with TEST_DATABASE_URL set to a Postgres server that lives as long as it does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgres } from "@/tests/support/postgres";

const [command, ...args] = process.argv.slice(2);
const postgres = await startPostgres();
const child = spawn(command, args, { env: { ...process.env, TEST_DATABASE_URL: postgres.url }, stdio: "inherit" });
const [code] = await once(child, "exit").finally(postgres.stop);
process.exit(code ?? 1);
