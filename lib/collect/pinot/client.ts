import type { ZodType } from "zod";
import { UserError } from "@/lib/user-error";

export type ClientOptions = {
  authorization?: string;
  database?: string;
  timeoutMs: number;
  signal?: AbortSignal;
};

/** The component did not answer at all, so asking it about the next table would only wait again. */
export class Unreachable extends Error {}

const MAX_QUOTED_REPLY = 200;

/** One Pinot controller or broker. */
export class PinotClient {
  readonly url: string;

  constructor(
    url: string,
    private readonly options: ClientOptions,
  ) {
    this.url = url.replace(/\/+$/, "");
  }

  async get<T>(path: string, shape: ZodType<T>): Promise<T> {
    return this.read(path, shape, await this.request(path));
  }

  /** Undefined for a 404 or an empty reply, Pinot's two ways of saying that there is none. */
  async find<T>(path: string, shape: ZodType<T>): Promise<T | undefined> {
    const reply = await this.request(path);
    return reply.status === 404 || (reply.status < 300 && reply.text === "")
      ? undefined
      : this.read(path, shape, reply);
  }

  async findText(path: string): Promise<string | undefined> {
    const { status, text } = await this.request(path);
    return status === 200 ? text : undefined;
  }

  async query<T>(sql: string, shape: ZodType<T>): Promise<T> {
    return this.read("/query/sql", shape, await this.request("/query/sql", JSON.stringify({ sql })));
  }

  private async request(path: string, body?: string): Promise<{ status: number; text: string }> {
    const { authorization, database, timeoutMs, signal } = this.options;
    const deadline = new AbortController();
    const abort = (): void => deadline.abort();
    const timer = setTimeout(abort, timeoutMs);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", abort);
    try {
      const response = await fetch(this.url + path, {
        method: body ? "POST" : "GET",
        body,
        headers: {
          ...(body && { "content-type": "application/json" }),
          ...(authorization && { authorization }),
          ...(database && { database }),
        },
        // Credentials go only to the address that they were given for.
        redirect: "manual",
        signal: deadline.signal,
      });
      return { status: response.status, text: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      if (deadline.signal.aborted) throw new Unreachable(`${this.url} did not answer within ${timeoutMs / 1000} s.`);
      const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw new Unreachable(`${this.url} cannot be reached (${cause.code ?? cause.message}).`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  private read<T>(path: string, shape: ZodType<T>, { status, text }: { status: number; text: string }): T {
    const where = this.url + path.split("?")[0];
    if (status === 401 || status === 403) {
      const fix = this.options.authorization
        ? "Check the credentials and their right to read."
        : "Set PINOT_TOKEN, or PINOT_USER and PINOT_PASSWORD.";
      throw new Error(`${where} answered ${status}. ${fix}`);
    }
    if (status >= 300) throw new Error(`${where} answered ${status}: ${text.slice(0, MAX_QUOTED_REPLY)}`);
    let json: unknown;
    try {
      json = JSON.parse(text);
    } catch {
      throw new Error(`${where} did not answer with JSON. Is this Pinot's own address?`);
    }
    const parsed = shape.safeParse(json);
    if (parsed.success) return parsed.data;
    const [{ path: field, message }] = parsed.error.issues;
    throw new Error(`${where} gave a reply that is not Pinot's: ${field.join(".")} ${message}`);
  }
}

/** The Authorization header that `<prefix>_TOKEN`, or `<prefix>_USER` and `<prefix>_PASSWORD`, stand for. */
export function authorizationFrom(env: Record<string, string | undefined>, prefix: string): string | undefined {
  const [token, user, password = ""] = ["TOKEN", "USER", "PASSWORD"].map((name) => env[`${prefix}_${name}`]);
  if (token && user) throw new UserError(`Set either ${prefix}_TOKEN or ${prefix}_USER, not both.`);
  if (user) return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
  const value = token?.trim();
  if (!value) return undefined;
  // fetch would quote a malformed header, token included, in its error.
  if (/[^ -~]/.test(value))
    throw new UserError(`${prefix}_TOKEN has a line break or another character that a header cannot hold.`);
  return /^(Basic|Bearer) /i.test(value) ? value : `Bearer ${value}`;
}
