import type { Random } from "@/lib/demo/random";
import { sum, type Total } from "./rules/total";

export type Plan = {
  cluster: string;
  appId: string;
  shuffleId: number;
  mappers: number;
  partitions: number;
  partitionType?: "REDUCE" | "MAP";
  /** The typical size of what one mapper writes to one partition. */
  cellBytes?: number;
};

export function randomTotal(random: Random, typicalBytes: number): Total {
  return { crc32: (random() * 2 ** 32) | 0, bytes: BigInt(Math.ceil(typicalBytes * (0.5 + random()))) };
}

/** Makes the reports of an imagined shuffle whose truth is known. Change `cells` before asking for reports. */
export class SimulatedShuffle {
  /** By mapper, then by partition. */
  readonly cells: Total[][];

  constructor(
    readonly plan: Plan,
    random: Random,
  ) {
    const { mappers, partitions, cellBytes = 1_000_000 } = plan;
    this.cells = Array.from({ length: mappers }, () =>
      Array.from({ length: partitions }, () => randomTotal(random, cellBytes)),
    );
  }

  column(partitionId: number): Total[] {
    return this.cells.map((row) => row[partitionId]);
  }

  registration(fields: object = {}): object {
    const { partitionType = "REDUCE", mappers, partitions } = this.plan;
    const size = { numMappers: mappers, ...(partitionType === "REDUCE" && { numPartitions: partitions }) };
    return { type: "shuffle.registered", partitionType, ...size, ...fields };
  }

  mapper(mapId: number, fields: object = {}, row = this.cells[mapId]): object {
    return {
      type: "shuffle.mapper",
      mapId,
      attemptId: 0,
      numMappers: this.plan.mappers,
      numPartitions: this.plan.partitions,
      partitionId: this.plan.partitionType === "MAP" ? mapId : -1,
      crc32PerPartition: row.map(({ crc32 }) => crc32),
      bytesWrittenPerPartition: row.map(({ bytes }) => String(bytes)),
      ...fields,
    };
  }

  mappers(fields: object = {}): object[] {
    return this.cells.map((_, mapId) => this.mapper(mapId, fields));
  }

  /** A read of these cells: by default, a sound one of a whole Spark partition. */
  reader(partitionId: number, cells = this.column(partitionId), fields: object = {}): object {
    const { crc32, bytes } = sum(cells);
    return { type: "shuffle.reader", partitionId, crc32, bytesWritten: String(bytes), ...fields };
  }

  /** A sound read of everything, one for each partition. */
  readers(): object[] {
    if (this.plan.partitionType !== "MAP") return this.cells[0].map((_, partitionId) => this.reader(partitionId));
    return this.cells.map((row, mapId) => this.reader(mapId, row, { startMapIndex: 0, endMapIndex: row.length - 1 }));
  }

  /** Gives reports this shuffle's key, and numbers them in order. */
  number(reports: object[]): object[] {
    const { cluster, appId, shuffleId } = this.plan;
    return reports.map((report, seq) => ({ cluster, appId, shuffleId, seq, ...report }));
  }
}
