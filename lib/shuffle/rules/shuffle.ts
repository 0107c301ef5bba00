import type { Report } from "../records";
import type { Cells } from "./cells";
import type { Fault, FaultKind } from "./fault";
import { Life, type LifeState, newLifeState } from "./life";
import type { Judgement, Status } from "./verdicts";

export type ShuffleKey = { cluster: string; appId: string; shuffleId: number };

/** What records say about a shuffle that has no part in its verdicts. The first value given for each stays. */
export type Labels = {
  engine?: string;
  appName?: string;
  appShuffleId?: number;
  jobId?: string;
  celebornVersion?: string;
  pushReplicateEnabled?: boolean;
  /** From a log, for display: verdicts use only what the reports themselves declare. */
  partitionType?: "REDUCE" | "MAP";
  numMappers?: number;
  numPartitions?: number;
};

/** Which records have come. It survives judging everything again. */
export type Arrivals = {
  /** Whether records carry `seq`; null before the first that could. */
  sequenced: boolean | null;
  /** Records that take a place in the order, and one past the highest place taken. */
  received: number;
  end: number;
  /** The place of the first read, so that a list of reads need not pass over every mapper. */
  firstRead?: number;
  /** Records outside the order, stored at positions -1, -2 and so on. */
  notes: number;
  /** The time of the first record to arrive, where the shuffle counts in charts, and the span of all of them. */
  chartTime: number;
  firstTime: number;
  lastTime: number;
};

/** Everything small that is derived from a shuffle's records. It is stored as JSON. */
export type Derived = {
  labels: Labels;
  partitionType: "REDUCE" | "MAP" | null;
  checkEnabled: boolean;
  chunkReads: boolean;
  /** The `seq` to apply next, and how many records the agent says there are. */
  nextSeq: number;
  declared: number;
  waiting: number;
  /** Without `seq`: an expiry came while readers waited, and follows them. */
  expiryDue: boolean;
  life: LifeState;
  /** The life that pages show, once a stray report has started another. */
  firstLife: LifeState | null;
  reads: number;
  logged: number;
  faults: Record<FaultKind | "suspect", number>;
  /** Mapper totals searched to explain damage, against the limit for one shuffle. */
  searched: number;
};

export type ShuffleState = { arrivals: Arrivals; derived: Derived };

/** One stored record. */
export type Entry<R extends Report = Report> = {
  position: number;
  time: number;
  report: R;
  /** A mapper's arrays; null where retention has removed them. */
  cells?: Cells | null;
  judgement?: Judgement;
  isStored: boolean;
};

export function newDerived(): Derived {
  return {
    labels: {},
    partitionType: null,
    checkEnabled: true,
    chunkReads: true,
    nextSeq: 0,
    declared: 0,
    waiting: 0,
    expiryDue: false,
    life: newLifeState(0),
    firstLife: null,
    reads: 0,
    logged: 0,
    faults: { damaged: 0, blamed: 0, refused: 0, false_alarm: 0, suspect: 0 },
    searched: 0,
  };
}

export function newState(time: number): ShuffleState {
  const times = { chartTime: time, firstTime: time, lastTime: time };
  return { arrivals: { sequenced: null, received: 0, end: 0, notes: 0, ...times }, derived: newDerived() };
}

/** A shuffle while records are applied to it. It holds only the parts that those records need. */
export class Shuffle {
  readonly arrivals: Arrivals;
  readonly derived: Derived;
  readonly lives: Life[];
  readonly faults = new Map<string, Fault>();

  constructor(
    readonly key: ShuffleKey,
    state: ShuffleState,
  ) {
    this.arrivals = state.arrivals;
    this.derived = state.derived;
    this.lives = [new Life(state.derived.life)];
  }

  get life(): Life {
    return this.lives[this.lives.length - 1];
  }

  /** After an expiry, Celeborn starts again from nothing when a mapper reports or the shuffle is registered. */
  revive(position: number): void {
    if (!this.life.state.expired) return;
    if (this.life.state.numMappers !== null) this.derived.firstLife ??= this.life.state;
    this.life.until = position;
    this.derived.life = newLifeState(position);
    this.lives.push(new Life(this.derived.life));
  }
}

/** A record with the shuffle that it belongs to. */
export type Item<R extends Report = Report> = { shuffle: Shuffle; entry: Entry<R> };

export function shownLife(derived: Derived): LifeState {
  return derived.firstLife ?? derived.life;
}

/** How many numbered records are known to exist and have not come. */
export function missingRecords({ arrivals, derived }: ShuffleState): number {
  return Math.max(arrivals.end, derived.declared) - arrivals.received;
}

function isIncomplete(state: ShuffleState): boolean {
  return missingRecords(state) > 0 || state.derived.waiting > 0;
}

export function statusOf(state: ShuffleState): Status {
  const { faults, checkEnabled } = state.derived;
  if (faults.damaged + faults.blamed > 0) return "mismatch";
  if (faults.refused + faults.false_alarm > 0) return "failed";
  if (isIncomplete(state)) return "incomplete";
  if (!checkEnabled) return "unchecked";
  const life = shownLife(state.derived);
  const isAllWritten = life.numMappers !== null && life.mappersReported >= life.numMappers && !life.hasUnknownOutput;
  return isAllWritten && life.partitionsOwed === 0 ? "verified" : "unverified";
}
