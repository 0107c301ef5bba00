import { serialize } from "cookie";
import { z } from "zod";
import type { Feature } from "@/lib/area";
import { endpoint } from "@/lib/http/endpoint";
import { Problem } from "@/lib/http/problem";
import { settings } from "@/lib/settings";
import { adminToken } from "./admin-token";
import { isAdminToken } from "./authorise";

export const signInLink = async (): Promise<string> => `${settings().publicUrl}/sign-in#token=${adminToken()}`;

const signIn = endpoint({
  method: "POST",
  path: "/session",
  scope: "open",
  summary: "Sign a browser in with a token",
  body: z.object({ token: z.string() }),
  handle({ body: { token } }): Response {
    if (!isAdminToken(token)) throw new Problem(401, "That token is not valid.");
    const cookie = serialize("shufflewatch_session", token, { httpOnly: true, sameSite: "lax", path: "/" });
    return new Response(null, { status: 204, headers: { "set-cookie": cookie } });
  },
});

export const authFeature: Feature = { endpoints: [signIn] };
