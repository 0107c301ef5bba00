/** One line of the report: our figure beside another from the same run. */
export interface Row {
  work: string;
  input: string;
  unit: string;
  ours: number;
  beside: number;
  /** The least that the ratio should be. */
  target: number;
  /** For a time or a size. The ratio is then `beside / ours`, so that more is always better. */
  lowerIsBetter?: boolean;
}

/** Yields its rows, or a sentence saying why it cannot run. It throws if a verdict is wrong. */
export type Benchmark = () => AsyncGenerator<Row | string>;

export async function seconds(task: () => unknown): Promise<number> {
  const start = performance.now();
  await task();
  return (performance.now() - start) / 1000;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/** The median time of several runs, after one to warm up. */
export async function medianSeconds(runs: number, task: () => unknown): Promise<number> {
  await task();
  const times: number[] = [];
  while (times.length < runs) times.push(await seconds(task));
  return percentile(times, 0.5);
}
