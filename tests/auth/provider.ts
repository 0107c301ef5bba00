import { createServer } from "node:http";
import Provider from "oidc-provider";
import { listenOnLoopback } from "../support/loopback";

const PEOPLE = {
  ada: { groups: ["staff", "platform-admins"] },
  grace: { groups: ["staff", "on-call"] },
  edsger: { email: "edsger@partner.example" },
  mallory: { email: "mallory@partner.example", email_verified: false },
};

/** A real OpenID provider on loopback. Its own login form takes any password. `admit` registers the server with it. */
export async function startProvider() {
  const server = createServer();
  const issuer = await listenOnLoopback(server);
  const client = {
    client_id: "shufflewatch",
    client_secret: "client-secret",
    token_endpoint_auth_method: "client_secret_post",
  };
  return {
    env: {
      SHUFFLEWATCH_OIDC_ISSUER: issuer,
      SHUFFLEWATCH_OIDC_CLIENT_ID: client.client_id,
      SHUFFLEWATCH_OIDC_CLIENT_SECRET: client.client_secret,
      SHUFFLEWATCH_OIDC_ADMINS: "platform-admins",
      SHUFFLEWATCH_OIDC_RESPONDERS: "on-call",
      SHUFFLEWATCH_OIDC_VIEWERS: "staff, email:*@Partner.example",
    },
    admit(serverUrl) {
      const provider = new Provider(issuer, {
        clients: [{ ...client, redirect_uris: [`${serverUrl}/api/v1/session/oidc/callback`] }],
        claims: { email: ["email", "email_verified"], profile: ["groups"] },
        cookies: { keys: ["test"] },
        findAccount: (_context, sub) => ({
          accountId: sub,
          claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, ...PEOPLE[sub] }),
        }),
      });
      server.on("request", provider.callback());
    },
    close: () => void server.close().closeAllConnections(),
  };
}
