import { db } from "@/lib/db/client";
import { SESSION_COOKIE } from "@/lib/shared/session-cookie";
import { adminToken } from "./admin-token";
import type { Caller, Scope } from "./caller";
import { cookieHeader, readCookie } from "./cookies";
import { hashOf, newSecret } from "./secrets";
import type { TokenHolder } from "./tokens";

const TOKEN_SESSION_SECONDS = 7 * 24 * 3600;
/** Shorter, because the provider is asked about a person's groups only at sign-in. */
const PROVIDER_SESSION_SECONDS = 12 * 3600;

const adminProofOf = (secret: string): string => hashOf(secret + adminToken());

/** Signs in a token's holder, or a person whom the OpenID provider vouched for. Gives the cookie's header. */
export async function startSession(who: TokenHolder | { name: string; scope: Scope }): Promise<[string, string]> {
  const secret = newSecret();
  const tokenId = "tokenId" in who ? who.tokenId : undefined;
  const seconds = tokenId === undefined ? PROVIDER_SESSION_SECONDS : TOKEN_SESSION_SECONDS;
  await db().session.create({
    data: {
      hash: hashOf(secret),
      name: who.name,
      scope: who.scope,
      tokenId,
      adminProof: tokenId === null ? adminProofOf(secret) : null,
      expiresAt: new Date(Date.now() + seconds * 1000),
    },
  });
  return cookieHeader(SESSION_COOKIE, secret, seconds);
}

export async function findSession(request: Request): Promise<Caller | null> {
  const secret = readCookie(request, SESSION_COOKIE);
  if (!secret) return null;
  const session = await db().session.findUnique({ where: { hash: hashOf(secret), expiresAt: { gt: new Date() } } });
  if (!session || (session.adminProof && session.adminProof !== adminProofOf(secret))) return null;
  return { name: session.name, scope: session.scope as Scope };
}

export async function endSession(request: Request): Promise<[string, string]> {
  await db().session.deleteMany({ where: { hash: hashOf(readCookie(request, SESSION_COOKIE) ?? "") } });
  return cookieHeader(SESSION_COOKIE, "", 0);
}
