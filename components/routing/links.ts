import { encodePath } from "@/components/ui";

/** Each path names both a page and the endpoint behind it. */
export function tablePath(cluster: string, table: string): string {
  return encodePath`/routing/tables/${cluster}/${table}`;
}

export function queryPath({
  cluster,
  broker,
  requestId,
}: {
  cluster: string;
  broker: string;
  requestId: string;
}): string {
  return encodePath`/routing/queries/${cluster}/${broker}/${requestId}`;
}
