import { NOTHING } from "@/lib/shuffle/rules/total";
import { randomTotal, SimulatedShuffle } from "@/lib/shuffle/simulation";

// Each case damages one read of a simulated shuffle, and states what must be found.

const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);
const without = (cells, ids, first) => cells.filter((_, at) => !ids.includes(first + at));

/** `cells` is what the read should hold, `first` the id of its first cell, and `a < b` two ids well inside it. */
const DAMAGE = {
  "one lost": ({ cells, first, a, idField }) => [without(cells, [a], first), { code: "OUTPUT_LOST", [idField]: [a] }],
  "two lost": ({ cells, first, a, b, idField }) => [
    without(cells, [a, b], first),
    { code: "OUTPUT_LOST", [idField]: [a, b] },
  ],
  "a run lost": ({ cells, first, a, b, idField }) => {
    const ids = range(a, b + 1).filter((id) => cells[id - first].bytes > 0n);
    return [without(cells, ids, first), { code: "OUTPUT_LOST", [idField]: ids }];
  },
  "one twice": ({ cells, first, b, idField }) => [
    [...cells, cells[b - first]],
    { code: "OUTPUT_DUPLICATED", [idField]: [b] },
  ],
  "two twice": ({ cells, first, a, b, idField }) => [
    [...cells, cells[a - first], cells[b - first]],
    { code: "OUTPUT_DUPLICATED", [idField]: [a, b] },
  ],
  "a bit flipped": ({ cells, first, a }) => [
    cells.with(a - first, { ...cells[a - first], crc32: cells[a - first].crc32 ^ 64 }),
    { code: "CONTENT_CHANGED" },
  ],
  "a length lost without its checksum": ({ cells, first, a }) => [
    cells.with(a - first, { crc32: 1, bytes: 0n }),
    { code: "BYTES_MISSING", bytes: String(cells[a - first].bytes) },
  ],
  "three scattered lost": ({ cells, first, a, b }) => {
    const ids = [a, a + 1, b];
    const bytes = ids.reduce((total, id) => total + cells[id - first].bytes, 0n);
    return [without(cells, ids, first), { code: "BYTES_MISSING", bytes: String(bytes) }];
  },
  "a stray batch": ({ cells }) => [[...cells, { crc32: 99, bytes: 77n }], { code: "BYTES_EXTRA", bytes: "77" }],
  "another partition": ({ other, otherCells }) => [
    otherCells,
    { code: "WRONG_PARTITION_READ", otherPartitionId: other },
  ],
  "a losing attempt": ({ lostMapId, loserCells }) => [
    loserCells,
    { code: "LOSING_ATTEMPT_READ", mapIds: [lostMapId], attemptId: 1 },
  ],
  healthy: ({ cells }) => [cells, null],
};

export const CASES = Object.keys(DAMAGE).flatMap((damage) =>
  ["whole", "range", "chunk", "flink"].map((path) => ({ damage, path })),
);

export function injectFault({ damage, path }, random, key) {
  const between = (from, to) => from + Math.floor(random() * (to - from + 1));
  const isFlink = path === "flink";
  const [size, across] = [between(14, 30), between(2, 4)];
  const shape = isFlink
    ? { mappers: across, partitions: size, partitionType: "MAP" }
    : { mappers: size, partitions: across };
  const shuffle = new SimulatedShuffle({ ...key, ...shape }, random);
  const partitionId = between(0, across - 1);
  const other = (partitionId + 1) % across;
  const [first, end] = path === "range" || isFlink ? [between(0, 2), size - between(1, 3)] : [0, size];
  const a = between(first, end - 7);
  const b = between(a + 4, end - 1);
  // One empty cell lies between the two, which no finding may name.
  if (isFlink) shuffle.cells[partitionId][a + 2] = NOTHING;
  else shuffle.cells[a + 2][partitionId] = NOTHING;

  const lineOf = (id) => (isFlink ? shuffle.cells[id] : shuffle.column(id));
  const cells = lineOf(partitionId).slice(first, end);
  const lostMapId = isFlink ? partitionId : a;
  const loser = shuffle.cells[0].map(() => randomTotal(random, 1e6));
  const [read, cause] = DAMAGE[damage]({
    ...{ cells, first, a, b, other, lostMapId },
    idField: isFlink ? "subpartitionIds" : "mapIds",
    otherCells: lineOf(other).slice(first, end),
    loserCells: isFlink ? loser.slice(first, end) : cells.with(a - first, loser[partitionId]),
  });

  const readOf = (part, startMapIndex, endMapIndex) =>
    shuffle.reader(partitionId, part, { startMapIndex, endMapIndex });
  const sound = (from, to) =>
    from < to ? [readOf(lineOf(partitionId).slice(from, to), from, isFlink ? to - 1 : to)] : [];
  const reads = {
    whole: () => [shuffle.reader(partitionId, read), shuffle.reader(partitionId, read)],
    range: () => [readOf(read, first, end), ...sound(0, first), ...sound(end, size)],
    chunk: () => [readOf(read.slice(0, 3), 2, 1), readOf(read.slice(3), 2, 0)],
    flink: () => [readOf(read, first, end - 1), ...sound(0, first), ...sound(end, size)],
  }[path]();
  const losing = shuffle.mapper(lostMapId, { attemptId: 1, won: false }, loser);
  const later = random() < 0.5 ? [losing, ...reads] : [...reads, losing];
  const others = shuffle.readers().toSpliced(partitionId, 1);
  const records = shuffle.number([
    shuffle.registration(),
    ...shuffle.mappers(),
    ...later,
    ...others,
    { type: "shuffle.expired" },
  ]);

  const span = {
    range: { startMapIndex: first, endMapIndex: end },
    flink: { startMapIndex: first, endMapIndex: end - 1 },
  }[path];
  const causes = cause ? [cause, ...(path === "range" ? [{ code: "OUTPUT_SUSPECT" }] : [])] : [];
  return {
    records,
    status: cause ? "mismatch" : "verified",
    findings: causes.map((finding) => ({ ...finding, partitionId, ...span })),
  };
}

/** A finding without its sentences. */
export function bare(finding) {
  return { ...finding, message: undefined, advice: undefined };
}
