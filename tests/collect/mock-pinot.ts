import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { listenOnLoopback } from "../support/loopback";
import index from "../vectors/pinot/rest/index.json";

export const { truth } = index;

const read = (file) => readFileSync(new URL(`../vectors/pinot/rest/${file}`, import.meta.url), "utf8");

/** The SQL of the request that a reply file answers. */
export const sqlOf = (file) => index.requests.find((request) => request.file === file).body.sql;

/**
 * Serves one component's recorded replies. A test may set `intercept(request, recordedBody)` to give
 * `{ status?, body }` in their place, or "hang".
 */
export async function mockPinot(cluster, component) {
  const mock = { url: "", port: 0, requests: [], intercept: undefined, close: undefined };
  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url, "http://pinot");
    const sent = await text(incoming);
    const request = {
      method: incoming.method,
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      body: sent ? JSON.parse(sent) : undefined,
    };
    mock.requests.push({ ...request, headers: incoming.headers });
    const recorded = index.requests.find(
      ({ method, path, query = {}, body, ...entry }) =>
        entry.cluster === cluster &&
        entry.component === component &&
        isDeepStrictEqual({ method, path, query, body }, request),
    );
    const body = recorded?.file ? read(recorded.file) : "";
    const override = mock.intercept?.(request, body ? JSON.parse(body) : undefined);
    if (override === "hang") return;
    response.statusCode = override ? (override.status ?? 200) : (recorded?.status ?? 404);
    response.end(override ? JSON.stringify(override.body) : body);
  });
  mock.url = await listenOnLoopback(server);
  mock.port = server.address().port;
  mock.close = () => server.close().closeAllConnections();
  return mock;
}
