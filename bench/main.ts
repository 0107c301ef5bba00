// Runs every benchmark, or those named: npm run bench -- fold charts
import type { Benchmark, Row } from "./measure";

const BENCHMARKS: Record<string, () => Promise<{ benchmark: Benchmark }>> = {
  fold: () => import("./fold"),
  mappers: () => import("./mappers"),
  readers: () => import("./readers"),
  "shuffle-growth": () => import("./shuffle-growth"),
  "large-shuffle": () => import("./large-shuffle"),
  sizing: () => import("./sizing"),
  "collect-logs": () => import("./collect-logs"),
  "segment-index": () => import("./segment-index"),
  "pinot-queries": () => import("./pinot-queries"),
  "pinot-snapshots": () => import("./pinot-snapshots"),
  "pinot-growth": () => import("./pinot-growth"),
  "one-record": () => import("./one-record"),
  charts: () => import("./charts"),
  limits: () => import("./limits"),
  overload: () => import("./overload"),
  waits: () => import("./waits"),
  "under-load": () => import("./under-load"),
};

const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

function format({ work, input, unit, ours, beside, target, lowerIsBetter }: Row): string {
  const ratio = lowerIsBetter ? beside / ours : ours / beside;
  const cells = [work, input, figure(ours), figure(beside), unit, `${figure(ratio)}×`, `${figure(target)}×`];
  return `| ${cells.join(" | ")} | ${ratio >= target ? "met" : "**missed**"} |`;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

console.log("| Work | Input | Ours | Beside | Unit | Ratio | Target | |\n|---|---|--:|--:|---|--:|--:|---|");
for (const name of names) {
  const { benchmark } = await BENCHMARKS[name]();
  for await (const row of benchmark()) {
    if (typeof row === "string") console.error(`${name}: ${row}`);
    else console.log(format(row));
  }
}
