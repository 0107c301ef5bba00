import { z } from "zod";
import { findAdminToken } from "@/lib/auth/admin-token";
import { readEnvironment, settings } from "@/lib/settings";
import { UserError } from "@/lib/user-error";

export interface ServerAddress {
  /** With no trailing slash. */
  url: string;
  token: string;
}

const environment = z.object({
  SHUFFLEWATCH_URL: z.url({ protocol: /^https?$/, error: "must be an http or https address" }).optional(),
  SHUFFLEWATCH_TOKEN: z.string().trim().optional(),
});

/** Where the command line sends. This machine's admin token goes only to this machine's server. */
export function serverAddress(): ServerAddress {
  const env = readEnvironment(environment);
  const url = (env.SHUFFLEWATCH_URL ?? settings().localUrl).replace(/\/+$/, "");
  const isLocal = url === settings().localUrl || ["127.0.0.1", "localhost", "[::1]"].includes(new URL(url).hostname);
  const token = env.SHUFFLEWATCH_TOKEN ?? (isLocal ? findAdminToken() : undefined);
  if (!token)
    throw new UserError(`There is no token for ${url}. Create one under Settings, and set SHUFFLEWATCH_TOKEN.`);
  return { url, token };
}
