import type { IncomingMessage, RequestListener } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { db } from "@/lib/db/client";
import { createApi, toProblem } from "@/lib/http/api";
import { endpoints } from "./features";

const health = (): Promise<Response> =>
  db().$queryRaw`SELECT 1`.then(
    () => Response.json({ status: "ok" }),
    (error) => toProblem(error).toResponse(),
  );

/** Answers everything under `/api/`. */
export function createApiListener(): RequestListener {
  const api = createApi(endpoints);
  const listener = getRequestListener((request, { incoming }) =>
    incoming.url?.split("?")[0] === "/api/health" ? health() : api(request, incoming as IncomingMessage),
  );
  return (request, response) => {
    response.setHeader("cache-control", "no-store").setHeader("x-content-type-options", "nosniff");
    void listener(request, response);
  };
}
