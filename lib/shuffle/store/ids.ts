import { subjectId } from "@/lib/db/subject-id";
import type { ShuffleKey } from "../rules/shuffle";

export function shuffleIdOf({ cluster, appId, shuffleId }: ShuffleKey): string {
  return subjectId(cluster, "shuffle", appId, shuffleId);
}

export function applicationIdOf({ cluster, appId }: Pick<ShuffleKey, "cluster" | "appId">): string {
  return subjectId(cluster, "shuffle.application", appId);
}
