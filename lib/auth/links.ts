import { db } from "@/lib/db/client";
import { settings } from "@/lib/settings";
import { MINUTE_MS } from "@/lib/shared/units";
import { hashOf, newSecret } from "./secrets";

const LINK_LIFE_MS = 60 * MINUTE_MS;

/** A link that signs one browser in as the admin. It is printed, and so logged: it works once, and not for long. */
export async function signInLink(): Promise<string> {
  const code = newSecret();
  await db().signInCode.create({ data: { hash: hashOf(code), expiresAt: new Date(Date.now() + LINK_LIFE_MS) } });
  return `${settings().publicUrl}/sign-in#token=${code}`;
}

export async function redeemCode(code: string): Promise<boolean> {
  return (await db().signInCode.deleteMany({ where: { hash: hashOf(code), expiresAt: { gt: new Date() } } })).count > 0;
}
