import { z } from "zod";
import { serverAddress, type ServerAddress } from "@/lib/cli/server-address";
import { UserError } from "@/lib/user-error";

const REQUEST_TIMEOUT_MS = 120_000;

const rejections = z.array(z.object({ index: z.number(), pointer: z.string().default("#"), detail: z.string() }));
const ingestReply = z.object({
  accepted: z.number().default(0),
  duplicates: z.number().default(0),
  rejected: rejections,
});
const problemReply = z.object({ detail: z.string() });

export type Attempt =
  | ({ outcome: "answered" } & z.infer<typeof ingestReply>)
  | { outcome: "too_large" }
  | { outcome: "unavailable"; cause: string; retryAfterMs: number };

/** Records could not be delivered, and trying again will not help or has been given up. */
export class DeliveryError extends UserError {}

export interface IngestRequest {
  /** A JSON array of records. */
  gzipped: Uint8Array<ArrayBuffer>;
  source: string | undefined;
  /** Default: the environment's. */
  address: ServerAddress | undefined;
  signal: AbortSignal | undefined;
}

/** One attempt at `POST /api/v1/ingest`. */
export async function postIngest({ gzipped, source, address, signal }: IngestRequest): Promise<Attempt> {
  const { url, token } = address ?? serverAddress();
  const endpoint = ingestUrl(url);
  const headers = requestHeaders(token, source);
  const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  let response: Response;
  let text: string;
  try {
    response = await fetch(endpoint, {
      method: "POST",
      headers,
      body: gzipped,
      redirect: "manual",
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    text = await response.text();
  } catch (error) {
    const cause = `Cannot reach shufflewatch at ${endpoint.origin}: ${networkCause(error as Error)}.`;
    return { outcome: "unavailable", cause, retryAfterMs: 0 };
  }
  return interpret(response, parseJson(text), endpoint.origin);
}

function ingestUrl(base: string): URL {
  const url = new URL(`${base}/api/v1/ingest`);
  if (url.username || url.password) {
    throw new DeliveryError("SHUFFLEWATCH_URL must hold no user name or password. Use SHUFFLEWATCH_TOKEN.");
  }
  return url;
}

function requestHeaders(token: string, source: string | undefined): Record<string, string> {
  // Checked here because the error that fetch gives for a bad header quotes its value.
  if (!/^[ -~]+$/.test(token)) {
    throw new DeliveryError("SHUFFLEWATCH_TOKEN holds a line break or another character that no token has.");
  }
  return {
    "Content-Type": "application/json",
    "Content-Encoding": "gzip",
    Authorization: `Bearer ${token}`,
    ...(source && { "Shufflewatch-Source": encodeURIComponent(source.toWellFormed()) }),
  };
}

function interpret({ status, headers }: Response, body: unknown, origin: string): Attempt {
  const reply = ingestReply.safeParse(body);
  if (reply.success && (status === 200 || status === 422)) return { outcome: "answered", ...reply.data };
  if (status === 413) return { outcome: "too_large" };
  if (status === 401 || status === 403) {
    throw new DeliveryError(
      `${origin} refused the token (${status}). Set SHUFFLEWATCH_TOKEN to a token with the ingest scope; ` +
        "the dashboard makes one under Settings.",
    );
  }
  const detail = problemReply.safeParse(body).data?.detail;
  const answer = `${origin} answered ${status}${detail ? ` (${detail})` : ""}`;
  if (status >= 500 || status === 408 || status === 429) {
    return { outcome: "unavailable", cause: `${answer}.`, retryAfterMs: retryAfterMs(headers.get("Retry-After")) };
  }
  throw new DeliveryError(`${answer}, which is not an ingest reply. Check that SHUFFLEWATCH_URL names shufflewatch.`);
}

/** The header holds seconds or a date. */
function retryAfterMs(header: string | null): number {
  if (header === null) return 0;
  return /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now() || 0;
}

function networkCause(error: Error): string {
  const cause = (error.cause ?? error) as NodeJS.ErrnoException;
  return cause.message || cause.code || error.message;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
