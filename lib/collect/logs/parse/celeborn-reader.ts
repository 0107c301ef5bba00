import { named, rememberShuffle, type Application } from "./application";
import { isFailure, type Fact, type FactFields, type ReadReason } from "./celeborn-facts";
import type { Harvest } from "./harvest";
import type { Sighting } from "./sightings";
import type { TaskMention } from "./spark-task";

const MAX_FAILURES_PER_ENTRY = 100;
const MAX_RECENT_FAILURES = 64;
const MAX_PARTITIONS_REMEMBERED = 4096;
const WHOLE_READ = 2147483647;

/** One call of a logger: its first line, and the stack trace or further lines under it. */
export interface Entry extends TaskMention {
  time?: number;
}

export interface OpenEntry extends Entry {
  failures: Fact[];
  /** From the messages that wrap a failure, since several failure texts name no shuffle and none names a worker. */
  around: FactFields;
}

/** Joins the facts of one log into reads. */
export class CelebornReader {
  /** The driver's DEBUG lines for split reads, by partition. They name the shuffle that the verdict's line does not. */
  private readonly lastReported = new Map<number | undefined, number | undefined>();
  private recentFailures: { sighting: Sighting; awaitsTask: boolean }[] = [];

  constructor(
    private readonly harvest: Harvest,
    private readonly logName: string,
    public app: Application,
    public entry: OpenEntry | null,
  ) {}

  /** Whether a fact has to be seen with the rest of its entry. Any other is a whole message. */
  static needsEntry({ kind }: Fact): boolean {
    return isFailure(kind) || kind === "read_failed" || kind === "fetch_failure" || kind === "worker_location";
  }

  nameApplication(id: string | undefined): void {
    if (id !== undefined) this.app = named(this.app, id);
  }

  addMessage(fact: Fact, time: () => number | undefined): void {
    const { kind, fields } = fact;
    switch (kind) {
      case "whole_match":
      case "parts_match":
      case "check_skipped":
        return this.harvest.addSighting(this.sighting(fact, { time: time() }, {}));
      case "read_accepted":
        this.harvest.counts.acceptedReads++;
        return;
      case "read_reported":
        if (this.lastReported.size >= MAX_PARTITIONS_REMEMBERED) this.lastReported.clear();
        if (fields.endMapIndex !== WHOLE_READ) this.lastReported.set(fields.partitionId, fields.shuffleId);
        return;
      case "data_lost":
        this.harvest.counts.lostCommits++;
        return;
      case "app_id":
        return this.nameApplication(fields.appId);
      case "app_started":
        // An id from the file's path or the container's header comes before the name, and stays.
        if (this.app.name !== undefined) this.app = { shuffles: {} };
        this.app.name = fields.appName;
        return;
      case "map_partition_assigned":
        return rememberShuffle(this.app, { shuffleId: fields.shuffleId, jobId: fields.jobId });
      default:
        return rememberShuffle(this.app, fields);
    }
  }

  addToEntry(fact: Fact, firstLine: Entry): void {
    const entry = (this.entry ??= { ...firstLine, failures: [], around: {} });
    if (!isFailure(fact.kind)) entry.around = { ...fact.fields, ...entry.around };
    else if (entry.failures.length < MAX_FAILURES_PER_ENTRY) entry.failures.push(fact);
  }

  closeEntry(): void {
    const { entry } = this;
    if (!entry) return;
    this.entry = null;
    for (const fact of entry.failures) {
      const sighting = this.sighting(fact, entry, entry.around);
      this.harvest.addSighting(sighting);
      if (entry.around.shuffleId === undefined) continue;
      this.recentFailures = [
        ...this.recentFailures.slice(1 - MAX_RECENT_FAILURES),
        { sighting, awaitsTask: !entry.task },
      ];
    }
    if (entry.failures.length === 0 && entry.around.shuffleId !== undefined) this.closeFetchFailure(entry);
  }

  /** An executor logs a failed read with no task, and soon afterwards the task's fetch failure with no cause. */
  private closeFetchFailure({ task, around }: OpenEntry): void {
    const causes = this.recentFailures.filter(
      ({ sighting }) => sighting.app === this.app && sighting.shuffleId === around.shuffleId,
    );
    if (causes.length === 0) this.harvest.counts.fetchFailures++;
    if (!task) return;
    const open = causes.filter(({ awaitsTask }) => awaitsTask);
    // With several failures open, the log does not tell which task had which.
    if (open.length === 1) this.harvest.addSighting({ ...open[0].sighting, tasks: [task] });
    for (const cause of open) cause.awaitsTask = false;
  }

  private sighting({ kind, text, fields }: Fact, entry: Entry, around: FactFields): Sighting {
    const partitionId = fields.partitionId ?? around.partitionId ?? entry.reduceId;
    return {
      reason: kind as ReadReason,
      message: text,
      app: this.app,
      logName: this.logName,
      time: entry.time,
      shuffleId: fields.shuffleId ?? around.shuffleId ?? this.lastReported.get(partitionId),
      partitionId,
      startMapIndex: fields.startMapIndex,
      endMapIndex: fields.endMapIndex,
      written: fields.written,
      read: fields.read,
      appShuffleId: around.appShuffleId,
      tasks: entry.task ? [entry.task] : [],
      host: entry.host,
      worker: around.workerHost === "unknown" ? undefined : around.workerHost,
    };
  }
}
