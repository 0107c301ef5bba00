import { z } from "zod";
import { readEnvironment } from "@/lib/settings";
import { UserError } from "@/lib/user-error";
import type { RoleRules } from "./roles";

const list = z
  .string()
  .default("")
  .transform((text) =>
    text
      .split(",")
      .map((entry) => entry.trim())
      .filter(Boolean),
  );

const environment = z.object({
  SHUFFLEWATCH_OIDC_ISSUER: z
    .url("must be the provider's issuer URL")
    .regex(/^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$))/, "must use https, unless it is on loopback")
    .optional(),
  SHUFFLEWATCH_OIDC_CLIENT_ID: z.string().trim().optional(),
  SHUFFLEWATCH_OIDC_CLIENT_SECRET: z.string().trim().optional(),
  SHUFFLEWATCH_OIDC_SCOPES: z.string().default("openid email profile"),
  SHUFFLEWATCH_OIDC_GROUPS_CLAIM: z.string().trim().default("groups"),
  SHUFFLEWATCH_OIDC_ADMINS: list,
  SHUFFLEWATCH_OIDC_RESPONDERS: list,
  SHUFFLEWATCH_OIDC_VIEWERS: list,
});

export interface OidcSettings extends RoleRules {
  issuer: URL;
  clientId: string;
  clientSecret?: string;
  scopes: string;
}

/** Null when no provider is set up. */
export function oidcSettings(): OidcSettings | null {
  const env = readEnvironment(environment);
  const { SHUFFLEWATCH_OIDC_ISSUER: issuer, SHUFFLEWATCH_OIDC_CLIENT_ID: clientId } = env;
  if (!issuer && !clientId) return null;
  if (!issuer || !clientId)
    throw new UserError("Set both SHUFFLEWATCH_OIDC_ISSUER and SHUFFLEWATCH_OIDC_CLIENT_ID, or neither.");
  const members = {
    admin: env.SHUFFLEWATCH_OIDC_ADMINS,
    respond: env.SHUFFLEWATCH_OIDC_RESPONDERS,
    read: env.SHUFFLEWATCH_OIDC_VIEWERS,
  };
  if (Object.values(members).flat().length === 0) {
    throw new UserError(
      "Say who may sign in: set SHUFFLEWATCH_OIDC_ADMINS, SHUFFLEWATCH_OIDC_RESPONDERS or SHUFFLEWATCH_OIDC_VIEWERS.",
    );
  }
  return {
    issuer: new URL(issuer),
    clientId,
    clientSecret: env.SHUFFLEWATCH_OIDC_CLIENT_SECRET,
    scopes: env.SHUFFLEWATCH_OIDC_SCOPES,
    groupsClaim: env.SHUFFLEWATCH_OIDC_GROUPS_CLAIM,
    members,
  };
}
