import { Problem } from "@/lib/http/problem";
import { settings } from "@/lib/settings";
import type { Caller, Scope } from "./caller";
import { findSession } from "./sessions";
import { findHolder } from "./tokens";

const GRANTS: Record<Scope, Scope[]> = {
  ingest: ["ingest"],
  read: ["read"],
  respond: ["read", "respond"],
  admin: ["ingest", "read", "respond", "admin"],
};

/** Says who is calling, or throws 401 or 403. */
export async function authorise(request: Request, needed: Scope | "open"): Promise<Caller> {
  if (needed === "open") {
    // Another site must not be able to sign a browser in as someone else.
    if (request.headers.has("origin")) checkOrigin(request);
    return { name: "anonymous", scope: null };
  }
  const bearer = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  const caller = await (bearer ? findHolder(bearer) : findSession(request));
  if (!caller?.scope) {
    throw new Problem(
      401,
      bearer
        ? "That token is not valid. It may have been revoked."
        : "Send a token as Authorization: Bearer <token>, or sign in.",
    );
  }
  if (!bearer) checkOrigin(request);
  if (!GRANTS[caller.scope].includes(needed)) {
    throw new Problem(403, `This needs the scope "${needed}", and ${caller.name} has "${caller.scope}".`);
  }
  return caller;
}

/** A browser sends its cookie for any page on the same site, so a change must also come from one of our own. */
function checkOrigin(request: Request): void {
  if (request.method === "GET" || request.method === "HEAD") return;
  const origin = URL.parse(request.headers.get("origin") ?? "");
  if (origin?.origin === settings().publicUrl || origin?.host === new URL(request.url).host) return;
  throw new Problem(
    403,
    `A change from a browser must come from ${settings().publicUrl}. If people use another address, set SHUFFLEWATCH_PUBLIC_URL to it.`,
  );
}
