import { soundOffsetFile } from "@/lib/migration/rules/log-files";
import { type Files, layoutOf, longestPauseMs } from "@/lib/migration/rules/scan";
import { HOUR_MS } from "@/lib/shared/units";
import { readCheckpoint } from "./read-checkpoint";
import { joinPath, type Storage } from "./storage";

export interface Sighting {
  location: string;
  time: number;
  files: Files;
  /** Left out when the files cannot tell. */
  running?: true;
  /** The version of the newest offset file. */
  version: number | null;
}

const NEWEST_FILES_READ = 6;
const SOURCE_LOGS_EVERY_MS = HOUR_MS;
const CLOSEST_WATCH_MS = 5000;

/** One checkpoint, and when to look at it next. */
export class Watch {
  readonly location: string;
  /** When the next scan is due, and when the next one is due to be reported. */
  private scanAt = 0;
  private reportAt = 0;
  private sourceLogsAt = 0;
  private reported: { batch?: number; version: number | null } = { version: null };

  constructor(
    private readonly storage: Storage,
    private readonly path: string,
    private readonly intervalMs: number,
  ) {
    this.location = joinPath(storage.uri, path);
  }

  isDue(now: number): boolean {
    return now >= this.scanAt;
  }

  /** Scans, and returns null if there is nothing to report yet. */
  async scan(time: number): Promise<Sighting | null> {
    this.scanAt = time + this.intervalMs;
    const files = await readCheckpoint(this.storage, this.path, {
      depth: NEWEST_FILES_READ,
      since: this.reported.batch,
      withSourceLogs: time >= this.sourceLogsAt,
    });
    if (Object.keys(files).length === 0) await this.assertStorageIsThere();

    const { offsets } = layoutOf(files);
    const batches = [...offsets.keys()];
    const [newest, previous] = [-1, -2].map((index) => soundOffsetFile(offsets.get(batches.at(index) ?? -1)));
    const version = newest?.version ?? null;
    if (version === 1 && batches[0] > 0 && newest?.plannedAt && previous?.plannedAt) {
      // An upgrade batch would last as long as Spark keeps any batch, so look three times within that span.
      const keptMs = batches.length * (newest.plannedAt - previous.plannedAt);
      this.scanAt = Math.min(this.scanAt, time + Math.max(keptMs / 3, CLOSEST_WATCH_MS));
    }
    if (time < this.reportAt && version === this.reported.version) {
      this.scanAt = Math.min(this.scanAt, this.reportAt);
      return null;
    }

    this.reported = { batch: batches.at(-1), version };
    this.reportAt = time + this.intervalMs;
    if (time >= this.sourceLogsAt && newest) this.sourceLogsAt = time + SOURCE_LOGS_EVERY_MS;
    const isRecent = time - (newest?.plannedAt ?? 0) <= longestPauseMs(previous?.plannedAt, newest?.plannedAt);
    return { location: this.location, time, files, version, ...(isRecent && { running: true }) };
  }

  /** A volume that is not mounted must not pass for a deleted checkpoint. */
  private async assertStorageIsThere(): Promise<void> {
    const entries = await this.storage.list("");
    if (!entries?.length) throw new Error(`${this.storage.uri} is gone or empty`);
  }
}
