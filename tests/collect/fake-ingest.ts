import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { onTestFinished, vi } from "vitest";
import { listenOnLoopback } from "../support/loopback";

export const TOKEN = "sw_test_secret";

/**
 * A stand-in for the ingest endpoint, which SHUFFLEWATCH_URL names for the rest of the test.
 * `answer` may return `{ status, body, headers }` or "hang up"; otherwise the records are kept and accepted.
 */
export async function fakeIngest(answer = (_records, _requestNumber): any => undefined) {
  const stored = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    const records = JSON.parse(gunzipSync(await buffer(request)).toString());
    requests.push({ headers: request.headers, url: request.url, size: records.length, at: Date.now() });
    const reply = answer(records, requests.length);
    if (reply === "hang up") return request.socket.destroy();
    if (!reply) stored.push(...records);
    response.writeHead(reply?.status ?? 200, reply?.headers);
    response.end(JSON.stringify(reply ? reply.body : { accepted: records.length, duplicates: 0, rejected: [] }));
  });
  const url = await listenOnLoopback(server);
  vi.stubEnv("SHUFFLEWATCH_URL", url);
  vi.stubEnv("SHUFFLEWATCH_TOKEN", TOKEN);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.closeAllConnections();
    server.close();
  });
  return { url, stored, requests, ofType: (type) => stored.filter((record) => record.type === type) };
}

/** Collects what is written to a standard stream for the rest of the test. */
export function capture(stream) {
  const spy = vi.spyOn(stream, "write").mockImplementation(() => true);
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map(([text]) => text).join("");
}
