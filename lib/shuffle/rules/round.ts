import type { LoggedReport, MapperReport, ReaderReport, RegisteredReport } from "../records";
import type { Archive } from "./archive";
import { type Audit, audit, type LoggedFailure, needsAudit, reconsider } from "./audit";
import { cellCount, type Cells, sliceCells } from "./cells";
import { isLoggedMismatch } from "./fault-accounts";
import { applyMapMapper, applyMapReader } from "./map";
import { Flag } from "./partition-flags";
import { prepare, type ReadCells, widthOf } from "./prepare";
import { applyReduceMapper, applyReduceReader } from "./reduce";
import type { Entry, Item, Labels, Shuffle } from "./shuffle";
import { isFailure, type Judgement, NOTED, type Reason, VERDICT_OF_REASON, WAITING } from "./verdicts";

const LABELS = [
  "engine",
  "appName",
  "appShuffleId",
  "jobId",
  "celebornVersion",
  "pushReplicateEnabled",
  "partitionType",
  "numMappers",
  "numPartitions",
] as const;

export function allMappersReported({ life: { state } }: Shuffle): boolean {
  return state.numMappers !== null && state.mappersReported >= state.numMappers;
}

/** Applies records in order to state that is loaded once, and then audits the reads among them. */
export class Round {
  private readonly audits: Audit[] = [];
  private readonly logged: LoggedFailure[] = [];
  private readonly withLateLosers = new Set<Shuffle>();
  /** Flink mappers applied in this round, by position: their cells were not there to load. */
  private readonly freshCells = new Map<Shuffle, Map<number, Cells>>();
  private readCells: ReadCells = new Map();

  constructor(private readonly archive: Archive) {}

  /** `behindGap` are records whose `seq` has not come up yet. */
  async run(items: Item[], behindGap: Item[]): Promise<void> {
    this.readCells = await prepare(this.archive, items);
    for (const item of items) this.settle(item, this.apply(item));
    for (const item of behindGap) this.settle(item, this.hold(item));
    await audit(this.archive, this.audits, this.logged);
    for (const shuffle of this.withLateLosers) await reconsider(this.archive, shuffle);
  }

  private settle(item: Item, judgement: Judgement): void {
    const { shuffle, entry } = item;
    const { derived } = shuffle;
    derived.waiting += Number(judgement.result === "waiting") - Number(entry.judgement?.result === "waiting");
    if (!entry.judgement && entry.report.type === "shuffle.reader") derived.reads++;
    entry.judgement = judgement;
    if (derived.expiryDue && derived.waiting === 0) this.expire(shuffle);
    this.archive.keep(item);
  }

  private apply({ shuffle, entry }: Item): Judgement {
    const { report, position } = entry;
    switch (report.type) {
      case "shuffle.registered":
        return this.register(shuffle, report, position);
      case "shuffle.mapper":
        return this.applyMapper(shuffle, report, entry.cells!, position);
      case "shuffle.reader":
        return this.applyReader(shuffle, entry as Entry<ReaderReport>);
      case "shuffle.expired":
        // Without `seq`, readers that wait for a late mapper came before this and must be judged before it.
        if (!shuffle.arrivals.sequenced && shuffle.derived.waiting > 0) shuffle.derived.expiryDue = true;
        else this.expire(shuffle);
        return NOTED;
      case "shuffle.logged":
        return this.applyLog(shuffle, entry as Entry<LoggedReport>);
      case "shuffle.progress":
        shuffle.derived.declared = Math.max(shuffle.derived.declared, report.records);
        return NOTED;
    }
  }

  /** Even a record that has to wait can say whose shuffle this is, or that Celeborn failed a read. */
  private hold({ shuffle, entry }: Item): Judgement {
    if (entry.report.type === "shuffle.registered") label(shuffle, entry.report);
    if (entry.report.type === "shuffle.reader" && !entry.judgement) {
      this.consider({ shuffle, life: shuffle.life, entry: entry as Entry<ReaderReport>, judgement: WAITING });
    }
    return WAITING;
  }

  private expire({ life, derived }: Shuffle): void {
    life.state.expired = true;
    derived.expiryDue = false;
  }

  /** Unlike Celeborn, a late or repeated registration keeps the totals: delivery order must not look like loss. */
  private register(shuffle: Shuffle, report: RegisteredReport, position: number): Judgement {
    shuffle.revive(position);
    label(shuffle, report);
    const { derived, life } = shuffle;
    derived.partitionType ??= report.partitionType;
    derived.checkEnabled = report.integrityCheckEnabled;
    derived.chunkReads = report.optimizeSkewedPartitionRead;
    life.state.numMappers ??= report.numMappers;
    if (derived.partitionType === "REDUCE") life.state.numPartitions ??= report.numPartitions ?? null;
    return NOTED;
  }

  private applyMapper(shuffle: Shuffle, report: MapperReport, cells: Cells, position: number): Judgement {
    shuffle.revive(position);
    const { derived, life } = shuffle;
    derived.partitionType ??= report.partitionId >= 0 ? "MAP" : "REDUCE";
    life.state.widest = Math.max(life.state.widest, cellCount(cells));
    const isMap = derived.partitionType === "MAP";
    if (isMap) this.freshCells.set(shuffle, (this.freshCells.get(shuffle) ?? new Map()).set(position, cells));
    const judgement = isMap
      ? applyMapMapper(shuffle, report, cells, position)
      : applyReduceMapper(shuffle, report, cells);
    if (derived.faults.damaged > 0 && (isMap || judgement.result === "ignored")) this.withLateLosers.add(shuffle);
    return judgement;
  }

  private applyReader(shuffle: Shuffle, entry: Entry<ReaderReport>): Judgement {
    if (mustWait(shuffle, entry)) return this.hold({ shuffle, entry });
    const { report } = entry;
    const cellsOf = (position: number): Cells | null => {
      const fresh = this.freshCells.get(shuffle)?.get(position);
      return fresh ? sliceCells(fresh, report.startMapIndex, widthOf(report)) : (this.readCells.get(entry) ?? null);
    };
    const isMap = shuffle.derived.partitionType === "MAP";
    const judgement: Judgement<Reason> = isMap
      ? applyMapReader(shuffle, report, cellsOf)
      : applyReduceReader(shuffle, report);
    this.consider({ shuffle, life: shuffle.life, entry, judgement });
    return judgement;
  }

  private consider(audit: Audit): void {
    if (needsAudit(audit)) this.audits.push(audit);
  }

  private applyLog(shuffle: Shuffle, entry: Entry<LoggedReport>): Judgement {
    const { report } = entry;
    const { life } = shuffle;
    label(shuffle, report);
    shuffle.derived.logged++;
    if (isLoggedMismatch(report) || isFailure(report.reason)) this.logged.push({ shuffle, life, entry });
    else if (VERDICT_OF_REASON[report.reason] === "match" && report.partitionId !== undefined) {
      life.mark(report.partitionId, Flag.matchedInLog);
    }
    return { result: report.reason };
  }
}

function label({ derived: { labels } }: Shuffle, given: Labels): void {
  for (const name of LABELS) {
    if (labels[name] === undefined && given[name] !== undefined) Object.assign(labels, { [name]: given[name] });
  }
}

/** Without `seq`, a reader waits for its mappers, and a new Spark reader also for those that already wait. */
function mustWait(shuffle: Shuffle, { report, judgement }: Entry<ReaderReport>): boolean {
  const { arrivals, derived, life } = shuffle;
  if (arrivals.sequenced || life.state.expired) return false;
  if (derived.partitionType === "MAP") return !life.details.has(report.partitionId);
  return !allMappersReported(shuffle) || (!judgement && derived.waiting > 0);
}
