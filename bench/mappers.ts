// Mapper reports over HTTP, stored and judged, beside a row per cell by COPY and then GROUP BY.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import { type Benchmark, seconds } from "./measure";
import { openPostgres, startProduct } from "./product";
import { describe, type Load, loadOf, send, sendRepeatedly, type Shape } from "./shuffle-load";

const SHAPES: Shape[] = [
  { mappers: 2000, partitions: 2000 },
  { mappers: 500, partitions: 5000, sparseness: 4, lostMapper: 321 },
];
const COPY_CONNECTIONS = 2;
const COPY_HEADER = Buffer.from("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", "latin1");
/** A count of fields, then a length and a value for each of four int4 and one int8. */
const ROW_BYTES = 2 + 4 * 8 + 12;

type Report = { mapId: number; crc32PerPartition: number[]; bytesWrittenPerPartition: number[] };

/** COPY's binary form, with no row for an empty cell. */
function* copyRows(bodies: Iterable<Buffer>): Generator<Buffer> {
  yield COPY_HEADER;
  for (const body of bodies) {
    for (const { mapId, crc32PerPartition, bytesWrittenPerPartition } of JSON.parse(body.toString()) as Report[]) {
      const rows = Buffer.alloc(crc32PerPartition.length * ROW_BYTES);
      let at = 0;
      const int4 = (value: number): number => (at = rows.writeInt32BE(value, rows.writeInt32BE(4, at)));
      bytesWrittenPerPartition.forEach((bytes, partitionId) => {
        if (bytes === 0) return;
        at = rows.writeInt16BE(5, at);
        [0, mapId, partitionId, crc32PerPartition[partitionId]].forEach(int4);
        at = rows.writeUIntBE(bytes, rows.writeInt32BE(8, at) + 2, 6);
      });
      yield rows.subarray(0, at);
    }
  }
}

/** It gets its bodies without HTTP, checks nothing, and commits once a connection. */
async function copyAndGroup(pool: pg.Pool, { mappers, shape }: Load): Promise<number> {
  await pool.query(`CREATE TABLE cells (
    shuffle_id int, map_id int, partition_id int, crc32 int, bytes bigint, PRIMARY KEY (shuffle_id, map_id, partition_id))`);
  const share = Math.ceil(mappers.length / COPY_CONNECTIONS);
  async function copy(_: unknown, index: number): Promise<void> {
    const client = await pool.connect();
    const rows = copyRows(mappers.slice(index * share, (index + 1) * share));
    await pipeline(Readable.from(rows), client.query(copyFrom("COPY cells FROM STDIN (FORMAT binary)")));
    client.release();
  }
  const time = await seconds(async () => {
    await Promise.all(Array.from({ length: COPY_CONNECTIONS }, copy));
    const { rowCount } = await pool.query(`
      SELECT partition_id, sum(bytes), sum(crc32 & 255), sum(crc32 >> 8 & 255), sum(crc32 >> 16 & 255), sum(crc32 >> 24 & 255)
      FROM cells WHERE shuffle_id = 0 GROUP BY partition_id`);
    assert.equal(rowCount, shape.partitions);
  });
  await pool.query("DROP TABLE cells");
  // Otherwise the product would be timed while Postgres still writes these rows out.
  await pool.query("CHECKPOINT");
  return time;
}

async function bytesOnDisk(pool: pg.Pool): Promise<number> {
  const { rows } = await pool.query(
    "SELECT sum(pg_total_relation_size(oid))::float8 AS bytes FROM pg_class WHERE relkind = 'r' AND relname LIKE 'shuffle%'",
  );
  return rows[0].bytes;
}

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  await using product = await startProduct(postgres);
  await using embedded = await startProduct();
  for (const shape of SHAPES) {
    const cells = shape.mappers * shape.partitions;
    const common = { input: describe(shape), unit: "cells/s" };
    const rateOf = async ({ api }: typeof product, load: Load): Promise<number> =>
      cells / (await sendRepeatedly(api, load)).mapperSeconds;
    const [json, packed] = [loadOf(shape), loadOf({ ...shape, packed: true })];
    const beside = cells / (await copyAndGroup(product.pool, json));
    yield { ...common, work: "Mapper reports as JSON", ours: await rateOf(product, json), beside, target: 6 };
    const ours = await rateOf(product, packed);
    yield { ...common, work: "Mapper reports, packed", ours, beside, target: 15 };

    const before = await bytesOnDisk(product.pool);
    await send(product.api, packed);
    const size = { unit: "bytes a cell", ours: ((await bytesOnDisk(product.pool)) - before) / cells, beside: 13 };
    yield { ...common, work: "A shuffle on disk, beside the limit", ...size, target: 1, lowerIsBetter: true };

    const work = "Mapper reports, packed: embedded beside Postgres";
    yield { ...common, work, ours: await rateOf(embedded, packed), beside: ours, target: 0.5 };
  }
};
