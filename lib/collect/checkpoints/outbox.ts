import type { Sighting } from "./watch";

const MAX_WAITING_PER_CHECKPOINT = 8;

const listsSourceLogs = ({ files }: Sighting): boolean => Object.keys(files).some((path) => path.endsWith("/."));

/**
 * Scans waiting for the server. Scanning goes on while it is down, since Spark does not wait to delete an upgrade's
 * evidence. A newer scan replaces the one before it, unless that one shows a side of an upgrade.
 */
export class Outbox {
  private readonly waiting = new Map<string, Sighting[]>();

  add(sighting: Sighting): void {
    const queue = this.waiting.get(sighting.location) ?? [];
    const last = queue.at(-1);
    const isEvidence = (earlier: Sighting): boolean =>
      earlier.version !== sighting.version ||
      (earlier.version === 2 && listsSourceLogs(earlier) && !listsSourceLogs(sighting)) ||
      (queue.length > 1 && queue.at(-2)?.version !== earlier.version);
    if (last && (!isEvidence(last) || queue.length === MAX_WAITING_PER_CHECKPOINT)) queue.pop();
    this.waiting.set(sighting.location, [...queue, sighting]);
  }

  take(): Sighting[] {
    const all = [...this.waiting.values()].flat();
    this.waiting.clear();
    return all;
  }
}
