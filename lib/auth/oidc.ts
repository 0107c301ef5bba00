import * as client from "openid-client";
import { z } from "zod";
import { endpoint } from "@/lib/http/endpoint";
import { orNotFound } from "@/lib/http/problem";
import { log } from "@/lib/log";
import { settings } from "@/lib/settings";
import { cookieHeader, readCookie } from "./cookies";
import { type OidcSettings, oidcSettings } from "./oidc-settings";
import { type Claims, roleOf } from "./roles";
import { startSession } from "./sessions";

const CALLBACK_PATH = "/session/oidc/callback";
/** Holds one sign-in's checks while the browser is away at the provider, so that any replica can finish it. */
const FLOW_COOKIE = "shufflewatch_sign_in";
const FLOW_SECONDS = 15 * 60;

/** Why a sign-in failed. The sign-in page has a sentence for each. */
export type SignInProblem = "provider" | "expired" | "no_role";

const localPath = z.string().startsWith("/").max(1000).catch("/");
const flowSchema = z.object({ state: z.string(), nonce: z.string(), verifier: z.string(), next: localPath });

const configured = (): OidcSettings => orNotFound(oidcSettings(), "No OpenID Connect provider is set up.");
const callbackUrl = (): string => `${settings().publicUrl}/api/v1${CALLBACK_PATH}`;

function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<client.Configuration> {
  const execute = issuer.protocol === "http:" ? [client.allowInsecureRequests] : [];
  return client.discovery(issuer, clientId, clientSecret, undefined, { execute, timeout: 10 });
}

function redirect(url: string, ...cookies: [string, string][]): Response {
  return new Response(null, { status: 303, headers: [["location", new URL(url).href], ...cookies] });
}

function backToSignIn(problem: SignInProblem, next: string): Response {
  return redirect(`${settings().publicUrl}/sign-in?${new URLSearchParams({ problem, next })}`);
}

function providerFailed(error: unknown, next: string): Response {
  const { message, error: code } = error as Error & { error?: string };
  log.warn({ cause: message, code }, "sign-in through the OpenID provider failed");
  return backToSignIn("provider", next);
}

export const startOidc = endpoint({
  method: "GET",
  path: "/session/oidc",
  scope: "open",
  summary: "Send a browser to the OpenID Connect provider to sign in",
  query: z.object({ next: localPath }),
  async handle({ query: { next } }): Promise<Response> {
    const oidc = configured();
    const flow = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
      next,
    };
    try {
      const url = client.buildAuthorizationUrl(await discover(oidc), {
        redirect_uri: callbackUrl(),
        scope: oidc.scopes,
        state: flow.state,
        nonce: flow.nonce,
        code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
        code_challenge_method: "S256",
      });
      return redirect(url.href, cookieHeader(FLOW_COOKIE, new URLSearchParams(flow).toString(), FLOW_SECONDS));
    } catch (error) {
      return providerFailed(error, next);
    }
  },
});

async function fetchClaims(oidc: OidcSettings, search: string, flow: z.output<typeof flowSchema>): Promise<Claims> {
  const config = await discover(oidc);
  const tokens = await client.authorizationCodeGrant(config, new URL(callbackUrl() + search), {
    expectedState: flow.state,
    expectedNonce: flow.nonce,
    pkceCodeVerifier: flow.verifier,
  });
  const claims = tokens.claims();
  if (!claims) throw new Error("The provider gave no ID token.");
  // Providers differ in which of the two holds the address and the groups.
  if (!config.serverMetadata().userinfo_endpoint) return claims;
  return { ...claims, ...(await client.fetchUserInfo(config, tokens.access_token, claims.sub)) };
}

export const finishOidc = endpoint({
  method: "GET",
  path: CALLBACK_PATH,
  scope: "open",
  summary: "Where the OpenID Connect provider sends a browser back",
  async handle({ request }): Promise<Response> {
    const oidc = configured();
    const { data: flow } = flowSchema.safeParse(
      Object.fromEntries(new URLSearchParams(readCookie(request, FLOW_COOKIE))),
    );
    const { search, searchParams } = new URL(request.url);
    if (!flow || flow.state !== searchParams.get("state")) return backToSignIn("expired", flow?.next ?? "/");
    let claims: Claims;
    try {
      claims = await fetchClaims(oidc, search, flow);
    } catch (error) {
      return providerFailed(error, flow.next);
    }
    const scope = roleOf(claims, oidc);
    if (!scope) return backToSignIn("no_role", flow.next);
    const name = String(claims.email ?? claims.preferred_username ?? claims.sub);
    return redirect(
      settings().publicUrl + flow.next,
      await startSession({ name, scope }),
      cookieHeader(FLOW_COOKIE, "", 0),
    );
  },
});
