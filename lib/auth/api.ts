import { z } from "zod";
import { endpoint } from "@/lib/http/endpoint";
import { pageQuery, readCursor, toPage } from "@/lib/http/list-query";
import { Problem } from "@/lib/http/problem";
import { name } from "@/lib/ingest/fields";
import { redeemCode, signInLink } from "./links";
import { finishOidc, startOidc } from "./oidc";
import { endSession, startSession } from "./sessions";
import { ADMIN, createToken, findHolder, listTokens, revokeToken } from "./tokens";

const postSession = endpoint({
  method: "POST",
  path: "/session",
  scope: "open",
  summary: "Sign a browser in with a token, or with the code of a sign-in link",
  body: z.object({ token: z.string().trim() }),
  async handle({ body }): Promise<Response> {
    const holder = (await redeemCode(body.token)) ? ADMIN : await findHolder(body.token);
    if (!holder)
      throw new Problem(
        401,
        "That token is not valid. A sign-in link works once, within an hour: run `shufflewatch sign-in` for a new one.",
      );
    if (holder.scope === "ingest") throw new Problem(403, "An ingest token can only send records. It cannot sign in.");
    return new Response(null, { status: 204, headers: [await startSession(holder)] });
  },
});

const postSignInLink = endpoint({
  method: "POST",
  path: "/session/links",
  scope: "admin",
  summary: "Make a link that signs one browser in as the admin, within an hour",
  handle: async () => ({ url: await signInLink() }),
});

const deleteSession = endpoint({
  method: "DELETE",
  path: "/session",
  scope: "read",
  summary: "Sign a browser out",
  handle: async ({ request }) => new Response(null, { status: 204, headers: [await endSession(request)] }),
});

export const getMe = endpoint({
  method: "GET",
  path: "/me",
  scope: "read",
  summary: "Say who is calling, and with which scope",
  handle: ({ caller: { name, scope } }) => ({ name, scope }),
});

export const getTokens = endpoint({
  method: "GET",
  path: "/tokens",
  scope: "admin",
  summary: "List the tokens, and when each was last used",
  query: pageQuery,
  async handle({ query: { limit, cursor } }) {
    const start = readCursor(cursor, z.int32().min(0)) ?? 0;
    return toPage(await listTokens(start, limit + 1), limit, () => start + limit);
  },
});

export const postToken = endpoint({
  method: "POST",
  path: "/tokens",
  scope: "admin",
  summary: "Make a token. It is shown only in this reply",
  body: z
    .object({
      name,
      scope: z.enum(["ingest", "read", "respond", "admin"]),
      cluster: name.nullish().transform((cluster) => cluster ?? undefined),
    })
    .refine(({ scope, cluster }) => !cluster || scope === "ingest", {
      path: ["cluster"],
      error: "only an ingest token can be bound to a cluster",
    }),
  handle: ({ body, caller }) => createToken(body, caller.name),
});

const deleteToken = endpoint({
  method: "DELETE",
  path: "/tokens/{id}",
  scope: "admin",
  summary: "Revoke a token, and sign out the browsers that used it",
  params: z.object({ id: z.guid("is not the id of a token") }),
  async handle({ params }): Promise<void> {
    if (!(await revokeToken(params.id))) throw new Problem(404, "There is no such token.");
  },
});

export const authEndpoints = [
  postSession,
  postSignInLink,
  deleteSession,
  startOidc,
  finishOidc,
  getMe,
  getTokens,
  postToken,
  deleteToken,
];
