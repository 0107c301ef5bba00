import type { IncomingMessage } from "node:http";
import type { z } from "zod";
import { authorise } from "@/lib/auth/authorise";
import { isBug } from "@/lib/db/faults";
import { parseJsonBody } from "@/lib/ingest/parse-body";
import { log } from "@/lib/log";
import { timeRequest } from "@/lib/metrics/instruments";
import { MEBIBYTE } from "@/lib/shared/units";
import { readBody } from "./body";
import type { Endpoint } from "./endpoint";
import { Problem, refusalFrom } from "./problem";
import { createRouter } from "./router";

export const API_ROOT = "/api/v1";

const BODY_LIMIT = 8 * MEBIBYTE;

function validate(schema: z.ZodType | undefined, input: unknown, status: number): unknown {
  const parsed = schema?.safeParse(input);
  if (!parsed || parsed.success) return parsed?.data;
  const refusal = refusalFrom(parsed.error);
  throw new Problem(status, `${refusal.pointer.slice(2) || "The request"}: ${refusal.detail}`, { errors: [refusal] });
}

function toResponse(reply: unknown): Response {
  if (reply instanceof Response) return reply;
  if (reply === undefined) return new Response(null, { status: 204 });
  const json = JSON.stringify(reply, (_key, value) => (typeof value === "bigint" ? String(value) : value));
  return new Response(json, { headers: { "content-type": "application/json" } });
}

export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  log.error({ cause: error instanceof Error ? error.stack : String(error) }, "a request failed");
  return isBug(error)
    ? new Problem(500, "shufflewatch failed on this request. Its log has the cause.")
    : new Problem(503, "The database did not answer. Send the same request again.");
}

/** The one place where requests are authorised and validated, and where errors become replies. */
export function createApi(endpoints: Endpoint[]): (request: Request, incoming: IncomingMessage) => Promise<Response> {
  const findRoute = createRouter(endpoints);

  async function answer(request: Request, incoming: IncomingMessage): Promise<unknown> {
    const url = new URL(request.url);
    const route = findRoute(request.method, url.pathname.slice(API_ROOT.length));
    const caller = await authorise(request, route instanceof Problem ? "read" : route.endpoint.scope);
    if (route instanceof Problem) throw route;
    const { endpoint } = route;
    const query = Object.fromEntries([...url.searchParams].filter(([, value]) => value !== ""));
    return endpoint.handle({
      request,
      incoming,
      caller,
      params: validate(endpoint.params, route.params, 404),
      query: validate(endpoint.query, query, 400),
      body: endpoint.body && validate(endpoint.body, parseJsonBody(await readBody(incoming, BODY_LIMIT)), 422),
    });
  }

  return async (request, incoming) => {
    const start = performance.now();
    const response = await answer(request, incoming)
      .then(toResponse)
      .catch((error) => toProblem(error).toResponse());
    timeRequest(request.method, response.status, (performance.now() - start) / 1000);
    return response;
  };
}
