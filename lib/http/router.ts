import type { Endpoint } from "./endpoint";
import { Problem } from "./problem";

export interface Route {
  endpoint: Endpoint;
  params: Record<string, string>;
}

const isParameter = (segment: string): boolean => segment.startsWith("{");

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new Problem(400, "The path is not valid percent-encoding.");
  }
}

/** Finds the endpoint for a path under `/api/v1`. A fixed segment wins over a parameter. */
export function createRouter(endpoints: Endpoint[]): (method: string, path: string) => Route | Problem {
  const patterns = endpoints
    .map((endpoint) => ({ endpoint, segments: endpoint.path.split("/") }))
    .sort((a, b) => a.segments.filter(isParameter).length - b.segments.filter(isParameter).length);

  return (method, path) => {
    const given = path.split("/");
    const fitting = patterns.filter(
      ({ segments }) =>
        segments.length === given.length &&
        segments.every((segment, at) => isParameter(segment) || segment === given[at]),
    );
    const match = fitting.find(({ endpoint }) => endpoint.method === (method === "HEAD" ? "GET" : method));
    if (!match) {
      const allowed = fitting.map(({ endpoint }) => endpoint.method).join(" or ");
      return allowed ? new Problem(405, `This path takes ${allowed}.`) : new Problem(404, "There is no such endpoint.");
    }
    const params = match.segments.flatMap((segment, at) =>
      isParameter(segment) ? [[segment.slice(1, -1), decode(given[at])]] : [],
    );
    return { endpoint: match.endpoint, params: Object.fromEntries(params) };
  };
}
