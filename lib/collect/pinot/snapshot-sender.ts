import { isDeepStrictEqual } from "node:util";
import type { Collector } from "@/lib/collect/common/collector";
import type { Snapshot } from "./read-table";

/** Sends a table whole once, and from then on only what has changed since the last snapshot that the server took. */
export class SnapshotSender {
  private readonly accepted = new Map<string, Pick<Snapshot, "time" | "segments">>();

  constructor(private readonly collector: Pick<Collector, "send">) {}

  async send({ segments, ...rest }: Snapshot): Promise<void> {
    const base = this.accepted.get(rest.table);
    const settings = { ...rest, time: Math.max(rest.time, (base?.time ?? 0) + 1) };
    const changes = base && {
      type: "routing.snapshotChanges",
      ...settings,
      baseTime: base.time,
      segments: Object.fromEntries(
        [...segments].filter(([name, fields]) => !isDeepStrictEqual(fields, base.segments.get(name))),
      ),
      removed: [...base.segments.keys()].filter((name) => !segments.has(name)),
      segmentCount: segments.size,
    };
    this.forget(rest.table);
    // The server refuses changes when it lacks their base: its database is new, or the base has expired.
    if (!changes || (await this.collector.send([changes])).rejected.length > 0) {
      const [rejection] = (
        await this.collector.send([{ type: "routing.snapshot", ...settings, segments: Object.fromEntries(segments) }])
      ).rejected;
      if (rejection) throw new Error(`The server refused its snapshot: ${rejection.pointer} ${rejection.detail}`);
    }
    this.accepted.set(rest.table, { time: settings.time, segments });
  }

  forget(table: string): void {
    this.accepted.delete(table);
  }
}
