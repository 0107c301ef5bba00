import { isIPv6 } from "node:net";
import { resolve } from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { UserError } from "./user-error";

const days = (fallback: number): z.ZodType<number> =>
  z.coerce.number("must be a number of days").positive("must be more than 0 days").max(36_500).default(fallback);

const environment = z.object({
  PORT: z.coerce.number("must be a port number").int().min(0).max(65_535).default(3000),
  SHUFFLEWATCH_HOST: z.string().default("127.0.0.1"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgresql://")
    .optional(),
  SHUFFLEWATCH_DATA_DIR: z.string().default(envPaths("shufflewatch", { suffix: "" }).data),
  SHUFFLEWATCH_ADMIN_TOKEN: z.string().trim().optional(),
  SHUFFLEWATCH_PUBLIC_URL: z.url({ protocol: /^https?$/, error: "must be an http or https address" }).optional(),
  SHUFFLEWATCH_KEEP_BULK_DAYS: days(3),
  SHUFFLEWATCH_KEEP_RECORDS_DAYS: days(30),
  SHUFFLEWATCH_KEEP_CHARTS_DAYS: days(400),
});

export interface Settings {
  host: string;
  port: number;
  /** Where this machine reaches the server. */
  localUrl: string;
  /** The origin that people use, with no trailing slash. */
  publicUrl: string;
  databaseUrl?: string;
  dataDir: string;
  adminToken?: string;
  keepDays: { bulk: number; records: number; charts: number };
}

/** Parses environment variables with a schema. An empty variable counts as unset. */
export function readEnvironment<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(process.env).filter(([, value]) => value?.trim())));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UserError(`${issue.path.join(".")}: ${issue.message}.`);
}

function readSettings(): Settings {
  const env = readEnvironment(environment);
  const host = ["0.0.0.0", "::"].includes(env.SHUFFLEWATCH_HOST) ? "127.0.0.1" : env.SHUFFLEWATCH_HOST;
  const localUrl = `http://${isIPv6(host) ? `[${host}]` : host}:${env.PORT}`;
  return {
    host: env.SHUFFLEWATCH_HOST,
    port: env.PORT,
    localUrl,
    publicUrl: new URL(env.SHUFFLEWATCH_PUBLIC_URL ?? localUrl).origin,
    databaseUrl: env.DATABASE_URL,
    dataDir: resolve(env.SHUFFLEWATCH_DATA_DIR),
    adminToken: env.SHUFFLEWATCH_ADMIN_TOKEN,
    keepDays: {
      bulk: env.SHUFFLEWATCH_KEEP_BULK_DAYS,
      records: env.SHUFFLEWATCH_KEEP_RECORDS_DAYS,
      charts: env.SHUFFLEWATCH_KEEP_CHARTS_DAYS,
    },
  };
}

let current: Settings | undefined;

export const settings = (): Settings => (current ??= readSettings());

/** Reads the environment again, after a change to it. */
export function reloadSettings(): void {
  current = readSettings();
}
