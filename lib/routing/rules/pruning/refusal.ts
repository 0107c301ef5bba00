/**
 * Why there is no answer. `rejected`: Pinot would fail the query. `unreadable`: we cannot read it, or it is past one of
 * our limits. `unknowable`: it may run, but its routing cannot be worked out from its text.
 */
export type RefusalKind = "rejected" | "unreadable" | "unknowable";

export type Refusal = { ok: false; kind: RefusalKind; detail: string; table?: string; multiStage?: boolean };

export class Refused extends Error {
  constructor(
    readonly kind: RefusalKind,
    detail: string,
  ) {
    super(detail);
  }
}

export function reject(detail: string): never {
  throw new Refused("rejected", detail);
}

export function toRefusal(error: unknown): Refusal {
  if (!(error instanceof Refused)) throw error;
  return { ok: false, kind: error.kind, detail: error.message };
}

/** For the places where Pinot itself catches a failure and carries on. */
export function unlessRefused<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Refused) return undefined;
    throw error;
  }
}

/** Keeps a user's text short enough for a message. */
export function excerpt(text: string, length = 80): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
