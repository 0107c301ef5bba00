import { randomUUID } from "node:crypto";
import { describe, expect, it } from "vitest";
import { authorise } from "@/lib/auth/authorise";
import { db } from "@/lib/db/client";
import { endpoints } from "@/lib/server/features";
import { testServer } from "../support/server";

const api = await testServer();
const stranger = api.as("");

const newToken = (scope, fields = {}) => api.post("/tokens", { name: `${scope} token`, scope, ...fields });
const call = (client, { method, path }, headers) =>
  client.request(method, path.replace(/\{\w+\}/g, randomUUID()), method === "GET" ? undefined : {}, headers);
const label = ({ method, path }) => `${method} ${path}`;
const guarded = endpoints.filter(({ scope }) => scope !== "open");

async function signIn(token) {
  const { headers } = await stranger.request("POST", "/session", { token });
  return { cookie: headers.get("set-cookie").split(";")[0] };
}
const statusWith = async (headers) => (await stranger.request("GET", "/me", undefined, headers)).status;

describe("every endpoint", () => {
  it("is guarded, except the ways to sign in", () => {
    expect(endpoints.filter(({ scope }) => scope === "open").map(label)).toEqual([
      "POST /session",
      "GET /session/oidc",
      "GET /session/oidc/callback",
    ]);
  });

  it.each(guarded.map((endpoint) => [label(endpoint), endpoint]))(
    "%s refuses a caller with no valid token",
    async (_, endpoint) => {
      expect((await call(stranger, endpoint)).status).toBe(401);
      expect((await call(api.as("sw_wrong"), endpoint)).status).toBe(401);
      expect((await call(stranger, endpoint, { cookie: "shufflewatch_session=sw_wrong" })).status).toBe(401);
    },
  );

  it.each([
    ["ingest", ["ingest"]],
    ["read", ["read"]],
    ["respond", ["read", "respond"]],
  ])("refuses the scope %s whatever lies beyond it", async (scope, granted) => {
    const client = api.as((await newToken(scope)).token);
    for (const endpoint of guarded) {
      const { status } = await call(client, endpoint);
      expect(status === 403, label(endpoint)).toBe(!granted.includes(endpoint.scope));
    }
  });
});

describe("a token", () => {
  it("is stored only as a hash, shows its last use, and stops at once when revoked", async () => {
    const { id, token } = await newToken("read");
    const listed = async () => (await api.list("/tokens", { limit: "2" })).find((item) => item.id === id);
    expect((await listed()).lastUsedAt).toBeNull();
    const browser = await signIn(token);
    expect(await api.as(token).get("/me")).toEqual({ name: "read token", scope: "read" });
    expect(await listed()).toEqual({
      id,
      name: "read token",
      scope: "read",
      cluster: null,
      createdBy: "admin",
      createdAt: expect.any(String),
      lastUsedAt: expect.any(String),
    });
    expect(JSON.stringify([await db().token.findMany(), await db().session.findMany()])).not.toContain("sw_");

    await api.delete(`/tokens/${id}`);
    expect([await statusWith({ authorization: `Bearer ${token}` }), await statusWith(browser)]).toEqual([401, 401]);
  });

  it("can be bound to a cluster, if it is for ingest", async () => {
    const { token } = await newToken("ingest", { cluster: "east" });
    const request = new Request(api.url, { headers: { authorization: `Bearer ${token}` } });
    expect(await authorise(request, "ingest")).toMatchObject({ cluster: "east" });
    expect((await stranger.request("POST", "/session", { token })).status).toBe(403);
    expect((await api.request("POST", "/tokens", { name: "x", scope: "read", cluster: "east" })).status).toBe(422);
  });
});

describe("a browser", () => {
  it("gets a guarded cookie that is not the token, and loses it on signing out", async () => {
    const cookie = (await stranger.request("POST", "/session", { token: api.token })).headers.get("set-cookie");
    expect(cookie).toMatch(/HttpOnly.*SameSite=Lax/);
    expect(cookie).not.toContain(api.token);
    const browser = { cookie: cookie.split(";")[0], origin: api.url };
    expect(await statusWith(browser)).toBe(200);
    await stranger.request("DELETE", "/session", undefined, browser);
    expect(await statusWith(browser)).toBe(401);
  });

  it.each([undefined, "null", "https://elsewhere.example", "http://127.0.0.1:1"])(
    "may change nothing from the origin %s",
    async (origin) => {
      const headers = { ...(await signIn(api.token)), ...(origin && { origin }) };
      expect((await stranger.request("POST", "/session/links", {}, headers)).status).toBe(403);
      expect((await stranger.request("POST", "/session/links", {}, { ...headers, origin: api.url })).status).toBe(200);
    },
  );

  it("cannot be signed in by another site", async () => {
    const reply = await stranger.request(
      "POST",
      "/session",
      { token: api.token },
      { origin: "https://elsewhere.example" },
    );
    expect(reply.status).toBe(403);
  });

  it.each([
    ["its session has expired", { expiresAt: new Date(0) }],
    ["the admin token has changed", { adminProof: "of another token" }],
  ])("is signed out once %s", async (_, data) => {
    const browser = await signIn(api.token);
    await db().session.updateMany({ data });
    expect(await statusWith(browser)).toBe(401);
  });

  it("signs in by a link once, and not after it has expired", async () => {
    const newCode = async () => (await api.post("/session/links")).url.split("#token=")[1];
    const [code, stale] = [await newCode(), await newCode()];
    expect(await statusWith({ authorization: `Bearer ${code}` })).toBe(401);
    expect(await statusWith(await signIn(code))).toBe(200);
    expect((await stranger.request("POST", "/session", { token: code })).status).toBe(401);
    await db().signInCode.updateMany({ data: { expiresAt: new Date(0) } });
    expect((await stranger.request("POST", "/session", { token: stale })).status).toBe(401);
  });
});
