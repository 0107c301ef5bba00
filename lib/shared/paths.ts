// Each of these paths names both a page and, below /api/v1, the endpoint behind it.

/** A template tag that encodes each value as one path segment: encodePath`/shuffles/${cluster}/${appId}`. */
export function encodePath(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

type Application = { cluster: string; appId: string };

export function applicationPath({ cluster, appId, jobId }: Application & { jobId?: string | null }): string {
  return encodePath`/shuffles/${cluster}/${appId}` + (jobId ? encodePath`?jobId=${jobId}` : "");
}

export function shufflePath({ cluster, appId, shuffleId }: Application & { shuffleId: number }): string {
  return encodePath`/shuffles/${cluster}/${appId}/${shuffleId}`;
}

export function tablePath(cluster: string, table: string): string {
  return encodePath`/routing/tables/${cluster}/${table}`;
}

export function queryPath({ cluster, broker, requestId }: Record<"cluster" | "broker" | "requestId", string>): string {
  return encodePath`/routing/queries/${cluster}/${broker}/${requestId}`;
}

export function checkpointPath({ cluster, id }: { cluster: string; id: string }): string {
  return encodePath`/migrations/${cluster}/${id}`;
}
