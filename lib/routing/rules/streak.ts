/** What one query or probe says of one possible fault. */
export interface Reading {
  /** A reading that is judged again replaces the one with its id. */
  id: string;
  time: number;
  /** Null when it says nothing either way. */
  isBad: boolean | null;
  source: "query" | "probe";
  observed: number;
  expected: number;
  /**
   * Stuck segments are mostly the newest ones, and a query that needs them anyway cannot show them. For a bad reading
   * this is how many of the newest segments the fault reaches; for a good one, how many it needed.
   */
  depth: number;
  /** A query's window, from its first instant to its last; for a local probe, its oldest stuck segment. */
  span?: { from: number; to: number };
  /** The table may have changed since its snapshot, which the next one will show. */
  mayBeChange?: boolean;
  isExact: boolean;
  isRemote: boolean;
  detail?: string;
}

export interface Streak {
  isFiring: boolean;
  /** When `isFiring` last changed, and when a run of readings last confirmed it. */
  changedAt: number;
  confirmedAt: number;
  episodes: number;
  /** The newest bad reading, until a good run disproves it. */
  suspect: Reading | null;
  /** The fault that a good run last disproved, and when the first reading of that run was taken. */
  recovery: { from: Reading; at: number } | null;
  recent: Reading[];
}

export interface StreakLengths {
  openAfter: number;
  resolveAfter: number;
}

export interface StreakEvent {
  state: "firing" | "cleared";
  reading: Reading;
}

export const NO_STREAK: Streak = {
  isFiring: false,
  changedAt: 0,
  confirmedAt: 0,
  episodes: 0,
  suspect: null,
  recovery: null,
  recent: [],
};

/** The bad reading to show a person: a real query says more than a probe. */
export function mostTelling({ suspect, recent }: Streak): Reading | null {
  return suspect && (recent.findLast(({ isBad, source }) => isBad && source === "query") ?? suspect);
}

/** Whether a good reading would have been bad, had the fault that `bad` shows still been there. */
export type CouldShow = (good: Reading, bad: Reading) => boolean;

/** Adds readings, in whatever order they came, and says what incidents should hear of it. */
export function advanceStreak(
  before: Streak,
  readings: Reading[],
  { openAfter, resolveAfter }: StreakLengths,
  couldShow: CouldShow,
): { streak: Streak; events: StreakEvent[] } {
  const freshIds = new Set(readings.map(({ id }) => id));
  const merged = [...before.recent.filter(({ id }) => !freshIds.has(id)), ...readings].sort((a, b) => a.time - b.time);
  const streak = { ...before };
  const counted: Reading[] = [];
  let run = 0;
  let [opening, closing]: (Reading | undefined)[] = [];

  // Probes, and close calls that waited for a snapshot, come after newer queries, which may be blind to their fault.
  const isUnanswered = (bad: Reading): boolean =>
    !streak.isFiring &&
    bad.time > streak.changedAt &&
    !before.recent.some((good) => !good.isBad && good.time >= bad.time && couldShow(good, bad));

  for (const reading of merged) {
    if (reading.isBad === null || (!reading.isBad && streak.suspect && !couldShow(reading, streak.suspect))) continue;
    run = counted.at(-1)?.isBad === reading.isBad ? run + 1 : 1;
    counted.push(reading);
    if (reading.time < streak.confirmedAt && !(reading.isBad && isUnanswered(reading))) continue;
    if (reading.isBad && reading.time >= (streak.suspect?.time ?? 0)) streak.suspect = reading;
    if (run < (reading.isBad ? openAfter : resolveAfter)) continue;

    streak.confirmedAt = reading.time;
    if (streak.isFiring !== reading.isBad) {
      streak.isFiring = reading.isBad;
      streak.changedAt = reading.time;
      if (reading.isBad) [opening, streak.episodes] = [reading, streak.episodes + 1];
      else closing = reading;
      if (!reading.isBad && streak.suspect) streak.recovery = { from: streak.suspect, at: counted.at(-run)!.time };
    }
    if (!reading.isBad) streak.suspect = null;
  }
  streak.recent = counted.slice(-2 * Math.max(openAfter, resolveAfter));

  const events: StreakEvent[] = [];
  if (streak.isFiring) {
    const reading = streak.suspect && freshIds.has(streak.suspect.id) ? streak.suspect : opening;
    if (reading) events.push({ state: "firing", reading });
  } else if (closing) {
    if (opening && !before.isFiring) events.push({ state: "firing", reading: opening });
    events.push({ state: "cleared", reading: closing });
  }
  return { streak, events };
}
