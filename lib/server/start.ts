import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { adminToken } from "@/lib/auth/admin-token";
import { oidcSettings } from "@/lib/auth/oidc-settings";
import { openDatabase } from "@/lib/db/open";
import { reloadSettings } from "@/lib/settings";
import { createApiListener } from "./api-listener";
import { jobs } from "./features";
import { startJobs } from "./jobs";
import { listen } from "./listen";

const DRAIN_MS = 15_000;
/** Longer than the minute for which load balancers reuse a connection. */
const KEEP_ALIVE_MS = 65_000;

export interface RunningServer {
  database: string;
  stop(): Promise<void>;
}

const notReady: RequestListener = (_request, response) => {
  const problem = { title: "Service Unavailable", status: 503, detail: "shufflewatch is starting or stopping." };
  response.writeHead(503, { "content-type": "application/problem+json", "retry-after": "1", connection: "close" });
  response.end(JSON.stringify(problem));
};

/** Lets the requests under way finish. */
async function drain(server: Server): Promise<void> {
  const closing = setInterval(() => server.closeIdleConnections(), 50);
  await new Promise((resolve) => server.close(resolve)).finally(() => clearInterval(closing));
}

/** Serves the API, with `loadPages`'s listener for everything else, and runs the jobs. */
export async function startServer(loadPages: (server: Server) => Promise<RequestListener>): Promise<RunningServer> {
  // A mistake in these should stop the start, and not somebody's first sign-in.
  oidcSettings();
  let answer = notReady;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => answer(request, response));
  // First, so that a second start says that the port is taken before it waits for the data folder.
  await listen(server);
  process.env.PORT = String((server.address() as AddressInfo).port);
  reloadSettings();

  const [database, pages] = await Promise.all([openDatabase(), loadPages(server)]);
  adminToken();
  const api = createApiListener();
  answer = (request, response) => (request.url?.startsWith("/api/") ? api : pages)(request, response);
  const stopJobs = startJobs([...jobs, ...database.jobs]);

  return {
    database: database.description,
    async stop(): Promise<void> {
      answer = notReady;
      await Promise.race([Promise.all([drain(server), stopJobs()]), sleep(DRAIN_MS, null, { ref: false })]);
      server.closeAllConnections();
      await database.close();
    },
  };
}
