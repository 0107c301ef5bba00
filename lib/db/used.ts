import { existsSync } from "node:fs";
import { settings } from "@/lib/settings";
import { UserError } from "@/lib/user-error";
import { type Database, embeddedFolder, reachDatabase } from "./open";

const unused = (place: string): UserError =>
  new UserError(`shufflewatch has never run on ${place}. Check DATABASE_URL and SHUFFLEWATCH_DATA_DIR.`);

/** For commands on stored data. After a mistyped setting, a new and empty database would pass for a success. */
export async function reachUsedDatabase(): Promise<Database> {
  const { databaseUrl, dataDir } = settings();
  if (!databaseUrl && !existsSync(embeddedFolder())) throw unused(`the data folder ${dataDir}`);
  const database = await reachDatabase();
  const { rows } = await database.pool.query("SELECT to_regclass('_prisma_migrations') AS history");
  if (rows[0].history) return database;
  await database.close();
  throw unused(database.description);
}
