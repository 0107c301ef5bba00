/** Cuts a list into runs that cost no more than the limit each, unless one item alone does. */
export function* runsOf<T>(items: Iterable<T>, costOf: (item: T) => number, limit: number): Generator<T[]> {
  let run: T[] = [];
  let spent = 0;
  for (const item of items) {
    const cost = costOf(item);
    if (run.length > 0 && spent + cost > limit) {
      yield run;
      run = [];
      spent = 0;
    }
    run.push(item);
    spent += cost;
  }
  if (run.length > 0) yield run;
}
