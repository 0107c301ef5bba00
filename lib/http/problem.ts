import { STATUS_CODES } from "node:http";
import type { z } from "zod";
import type { Refusal } from "@/lib/area";

/** Thrown anywhere under an endpoint, it becomes an RFC 9457 reply. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly members: Record<string, unknown> = {},
  ) {
    super(detail);
  }

  toResponse(): Response {
    const { status, message: detail, members } = this;
    return new Response(JSON.stringify({ title: STATUS_CODES[status], status, detail, ...members }), {
      status,
      headers: {
        "content-type": "application/problem+json",
        ...(status === 401 && { "www-authenticate": "Bearer" }),
        ...(status === 503 && { "retry-after": "1" }),
      },
    });
  }
}

export function orNotFound<Value>(value: Value | null | undefined, detail: string): Value {
  if (value === null || value === undefined) throw new Problem(404, detail);
  return value;
}

const escapePointer = (key: PropertyKey): string =>
  String(key).slice(0, 600).replaceAll("~", "~0").replaceAll("/", "~1");

/** The first thing that a schema found wrong. */
export function refusalFrom({ issues: [issue] }: z.ZodError): Refusal {
  return { pointer: ["#", ...issue.path.map(escapePointer)].join("/"), detail: issue.message };
}
