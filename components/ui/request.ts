export type Params = Record<string, string | number | boolean | null | undefined>;

export interface ApiRequest {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Below /api/v1. Build it with `encodePath` if it holds a name. */
  path: string;
  params?: Params;
  /** A file goes as it is, and anything else as JSON. */
  body?: unknown;
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

/** Adds a query string, leaving out what is empty. */
export function withParams(path: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== null && value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `${path}?${query}` : path;
}

function encoded(body: unknown): RequestInit {
  if (body === undefined) return {};
  if (body instanceof Blob) return { body, headers: { "content-type": "application/octet-stream" } };
  return { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
}

export async function request<Reply>(
  { method = "GET", path, params, body }: ApiRequest,
  signal?: AbortSignal,
): Promise<Reply> {
  const response = await fetch(withParams(`/api/v1${path}`, params), {
    method,
    signal,
    ...encoded(body),
  }).catch(() => {
    throw new Error("The server did not answer. Check that shufflewatch is running and that you can reach it.");
  });
  if (!response.ok) {
    // A load balancer in between may answer with something other than a problem document.
    const problem: { detail?: string } = await response.json().catch(() => ({}));
    throw new ApiError(response.status, problem.detail ?? `The server answered with status ${response.status}.`);
  }
  return response.status === 204 ? (undefined as Reply) : response.json();
}
