import { hash, timingSafeEqual } from "node:crypto";
import { parse } from "cookie";
import { Problem } from "@/lib/http/problem";
import { adminToken } from "./admin-token";
import type { Caller, Scope } from "./caller";

export const isAdminToken = (token: string): boolean =>
  timingSafeEqual(hash("sha256", token, "buffer"), hash("sha256", adminToken(), "buffer"));

export async function authorise(request: Request, needed: Scope | "open"): Promise<Caller> {
  const bearer = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  const token = bearer ?? parse(request.headers.get("cookie") ?? "").shufflewatch_session;
  if (token && isAdminToken(token)) return { name: "admin", scope: "admin" };
  if (needed === "open") return { name: "anonymous", scope: null };
  throw new Problem(401, "Send a valid token as Authorization: Bearer <token>, or sign in.");
}
