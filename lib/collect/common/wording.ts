import { plural } from "@/lib/shared/counts";

/** Empty for none, so that a list can leave it out. */
export function counted(count: number, one: string, many?: string): string {
  return count === 0 ? "" : plural(count, one, many);
}

export function describeDelivery(
  totals: Record<"accepted" | "duplicates" | "rejected", number>,
  cluster: string,
): string[] {
  const parts = [
    counted(totals.accepted, "new record"),
    counted(totals.duplicates, "record that it already had", "records that it already had"),
  ].filter((part) => part !== "");
  return [
    parts.length > 0 && `The server took ${parts.join(" and ")}, in the cluster "${cluster}".`,
    totals.rejected > 0 && `The server rejected ${counted(totals.rejected, "record")}. The Sources page says why.`,
  ].filter((line) => typeof line === "string");
}
