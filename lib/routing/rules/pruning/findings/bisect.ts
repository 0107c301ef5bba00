/** The first of `from` up to `to` for which a test holds that then goes on holding; `to` if there is none. */
export function firstWhere(from: bigint, to: bigint, holds: (candidate: bigint) => boolean): bigint {
  while (from < to) {
    const middle = (from + to) >> 1n;
    if (holds(middle)) to = middle;
    else from = middle + 1n;
  }
  return from;
}
