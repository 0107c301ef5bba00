import { readFileSync } from "node:fs";

export function readVectors(name) {
  const text = readFileSync(new URL(`../vectors/celeborn/${name}.jsonl`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export const SCENARIOS = ["reduce-whole", "reduce-range", "reduce-chunk", "map", "captured"].flatMap(readVectors);

const TYPES = { mapperEnd: "shuffle.mapper", readEnd: "shuffle.reader", shuffleExpired: "shuffle.expired" };

export function recordsOf(scenario, key, labels = {}) {
  const { registered, ...shuffle } = scenario.shuffle;
  const first = registered ? [{ type: "shuffle.registered", ...shuffle, ...scenario.config, ...labels }] : [];
  const rest = scenario.events.map((event) => ({ ...event, type: TYPES[event.type], expect: undefined }));
  return [...first, ...rest].map((record, seq) => ({ ...record, shuffleId: shuffle.shuffleId, ...key, seq }));
}

export function scenario(id) {
  return SCENARIOS.find((candidate) => candidate.id === id);
}
