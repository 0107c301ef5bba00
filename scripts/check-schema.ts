// Fails unless the migrations and the Prisma schema describe the same database.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import pg from "pg";
import { embeddedDatabase } from "@/lib/db/embedded";
import { migrate } from "@/lib/db/migrate";
import { packageRoot } from "@/lib/package-root";

const CATALOG = `
  SELECT concat_ws(' ', 'column', relname, attname, format_type(atttypid, atttypmod),
    CASE WHEN attnotnull AND attndims = 0 THEN 'not null' END, pg_get_expr(adbin, adrelid)) AS line
  FROM pg_attribute JOIN pg_class c ON c.oid = attrelid LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND attnum > 0 AND NOT attisdropped
  UNION ALL SELECT regexp_replace(indexdef, 'INDEX \\S+', 'INDEX') FROM pg_indexes WHERE schemaname = 'public'
  UNION ALL SELECT concat_ws(' ', conrelid::regclass, pg_get_constraintdef(oid))
  FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND contype IN ('p', 'f')
  UNION ALL SELECT concat_ws(' ', 'enum', enumtypid::regtype, enumlabel) FROM pg_enum`;

/** Asks Prisma's WebAssembly engine, as its native one is not on the package registry. */
async function sqlFromSchema(pool: pg.Pool): Promise<string> {
  const folder = join(packageRoot, "node_modules/@prisma/schema-engine-wasm");
  const bindings = await import(pathToFileURL(join(folder, "schema_engine_bg.js")).href);
  const wasm = new WebAssembly.Module(readFileSync(join(folder, "schema_engine_bg.wasm")));
  const { exports } = new WebAssembly.Instance(wasm, { "./schema_engine_bg.js": bindings });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();

  const files = readdirSync(join(packageRoot, "prisma"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".prisma"))
    .map((path) => ({ path, content: readFileSync(join(packageRoot, "prisma", path), "utf8") }));
  const engine = await bindings.SchemaEngine.new(
    { datamodels: files.map(({ path, content }) => [path, content]) },
    () => {},
    bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool)),
  );
  const { stdout } = await engine.diff({
    from: { tag: "empty" },
    to: { tag: "schemaDatamodel", files },
    script: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return stdout;
}

async function catalogAfter(pool: pg.Pool, create: (client: pg.PoolClient) => Promise<unknown>): Promise<string[]> {
  const client = await pool.connect();
  await client.query("BEGIN");
  await create(client);
  await client.query("DROP TABLE IF EXISTS _prisma_migrations");
  const { rows } = await client.query(CATALOG);
  await client.query("ROLLBACK");
  client.release();
  return rows.map(({ line }) => line).sort();
}

const folder = mkdtempSync(join(tmpdir(), "shufflewatch-schema-"));
const database = embeddedDatabase(folder);
const pool = new pg.Pool(database.poolConfig);
try {
  const sql = await sqlFromSchema(pool);
  const inSchema = await catalogAfter(pool, (client) => client.query(sql));
  const inMigrations = await catalogAfter(pool, migrate);
  const differences = [
    ...inSchema.filter((line) => !inMigrations.includes(line)).map((line) => `Only in the schema:     ${line}`),
    ...inMigrations.filter((line) => !inSchema.includes(line)).map((line) => `Only in the migrations: ${line}`),
  ];
  console.log(differences.join("\n") || `The schema and the migrations agree on ${inSchema.length} definitions.`);
  process.exitCode = differences.length > 0 ? 1 : 0;
} finally {
  await pool.end();
  await database.close();
  rmSync(folder, { recursive: true });
}
