import { randomUUID, timingSafeEqual } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { db } from "@/lib/db/client";
import { adminToken } from "./admin-token";
import type { Scope } from "./caller";
import { hashOf, newSecret } from "./secrets";

/** A token's last use is written at most this often, so that nearly every request costs one read and no write. */
const LAST_USE_PRECISION_MS = 60_000;

export interface TokenHolder {
  name: string;
  scope: Scope;
  cluster?: string;
  /** Null for the admin token, which is not in the database. */
  tokenId: string | null;
}

export const ADMIN: TokenHolder = { name: "admin", scope: "admin", tokenId: null };

export interface TokenView {
  id: string;
  name: string;
  scope: Scope;
  cluster: string | null;
  createdAt: Date;
  createdBy: string;
  lastUsedAt: Date | null;
}

/** Requests that arrive together share a look-up, which starts after they all have. */
const lookUpsToCome = new Map<string, Promise<TokenHolder | null>>();

/** Nothing is cached, so a token that is revoked on one replica is refused at once by all. */
export async function findHolder(token: string): Promise<TokenHolder | null> {
  const hash = hashOf(token);
  if (timingSafeEqual(Buffer.from(hash), Buffer.from(hashOf(adminToken())))) return ADMIN;
  if (!lookUpsToCome.has(hash)) lookUpsToCome.set(hash, lookUp(hash));
  return lookUpsToCome.get(hash)!;
}

async function lookUp(hash: string): Promise<TokenHolder | null> {
  await nextTurn();
  lookUpsToCome.delete(hash);
  const [row] = await db().$queryRaw<Omit<TokenView, "createdAt" | "createdBy">[]>`
    SELECT id, name, scope, cluster, last_used_at AS "lastUsedAt" FROM tokens WHERE hash = ${hash}`;
  if (!row) return null;
  const { id, name, scope, cluster, lastUsedAt } = row;
  if (Date.now() - (lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS) {
    await db().token.updateMany({ where: { id, lastUsedAt }, data: { lastUsedAt: new Date() } });
  }
  return { name, scope, cluster: cluster ?? undefined, tokenId: id };
}

export async function createToken(
  fields: { name: string; scope: Scope; cluster?: string },
  createdBy: string,
): Promise<TokenView & { token: string }> {
  const token = newSecret();
  const view = await db().token.create({
    data: { ...fields, id: randomUUID(), hash: hashOf(token), createdAt: new Date(), createdBy },
    omit: { hash: true },
  });
  return { ...(view as TokenView), token };
}

export async function listTokens(skip: number, take: number): Promise<TokenView[]> {
  const orderBy = [{ createdAt: "asc" as const }, { id: "asc" as const }];
  return (await db().token.findMany({ omit: { hash: true }, orderBy, skip, take })) as TokenView[];
}

export async function revokeToken(id: string): Promise<boolean> {
  return (await db().token.deleteMany({ where: { id } })).count > 0;
}
