import type { Cause } from "./replay";
import { type Streaks, isSilent } from "./status";
import { NO_STREAK } from "./streak";

export interface Remedy {
  action: "restart" | "rebuild" | "refresh";
  summary: string;
  /** Null when it depends on how the broker is deployed. */
  command: string | null;
  note: string;
}

export interface RemedyTarget {
  broker: string;
  brokerUrl: string | null;
  /** Physical tables, with their type suffix. */
  tables: string[];
  /** The one stuck segment, when a probe named exactly one. */
  onlySegment?: string;
}

export const CAUSES: Record<Cause, string> = {
  cached_while_consuming:
    "The broker first saw them while they were consuming, and a remote cluster never tells it of a commit.",
  null_record: "The broker read them before their record had times, and a stock broker discards what it reads later.",
  online_before_metadata: "A pauseless commit put them online before their times were written.",
  lost_refresh: "They committed, and the controller's refresh message did not reach this broker.",
  stale_reupload:
    "They were uploaded again with another time range. The broker keeps the old one, so rows may be missing.",
};

function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Pinot names a broker `Broker_<host>_<port>` unless told otherwise. */
function addressOf({ broker, brokerUrl }: RemedyTarget): string | null {
  if (brokerUrl) return brokerUrl.replace(/\/+$/, "");
  const match = /^(?:Broker_([a-z\d][\w.-]*)_|([a-z\d][\w.-]*):)(\d{2,5})$/i.exec(broker);
  return match && `http://${match[1] ?? match[2]}:${match[3]}`;
}

export function restartRemedy(target: RemedyTarget): Remedy {
  const pod = /\/\/([a-z\d][a-z\d-]*-\d+)\.[a-z\d-]+\.([a-z\d][a-z\d-]*)\.svc\b/.exec(addressOf(target) ?? "");
  return {
    action: "restart",
    summary: "Restart this broker",
    command: pod && `kubectl delete pod ${pod[1]} --namespace ${pod[2]}`,
    note: "Nothing else reaches remote routing: a rebuild replies Success and changes nothing. The excess returns with each remote commit until the broker runs a build with Pinot's pull request 18855.",
  };
}

export function rebuildRemedy(target: RemedyTarget): Remedy {
  const { tables, onlySegment } = target;
  const address = addressOf(target);
  function put(...path: string[]): string {
    const route = `/routing/${path.map((part) => encodeURIComponent(part.toWellFormed())).join("/")}`;
    return `curl -X PUT ${address ? shellWord(address + route) : `"$BROKER_URL"${shellWord(route)}`}`;
  }
  const where = address ? "" : "Set BROKER_URL to this broker's own address, not a load balancer's. ";
  const note = `${where}It acts on this broker alone and needs no restart. Add your Authorization header if the broker asks for one.`;
  return onlySegment
    ? {
        action: "refresh",
        summary: "Refresh that segment on this broker",
        command: put("refresh", tables[0], onlySegment),
        note,
      }
    : {
        action: "rebuild",
        summary: "Rebuild this broker's routing",
        command: tables.map((table) => put(table)).join("\n"),
        note,
      };
}

export type RouteState =
  "short" | "returned" | "stuck" | "suspect" | "recovering" | "cleared" | "healthy" | "silent" | "unchecked";

/** Whether a remedy worked, from the evidence since. */
export function routeState(
  { inflated: streak = NO_STREAK, short }: Streaks,
  startedAt: number | null,
  now: number,
): RouteState {
  if (short?.isFiring && !streak.isFiring) return "short";
  const newest = streak.recent.at(-1) ?? streak.suspect;
  if (!newest) return "unchecked";
  if (!streak.isFiring && newest.isBad) return "suspect";
  if (!streak.isFiring) return isSilent(newest.time, now) ? "silent" : streak.recovery ? "cleared" : "healthy";
  if (!newest.isBad) return "recovering";
  const restartedSince = startedAt !== null && startedAt > streak.changedAt && newest.time > startedAt;
  return restartedSince || streak.episodes > 1 ? "returned" : "stuck";
}
