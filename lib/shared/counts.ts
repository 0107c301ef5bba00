const counts = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

/** 1,234,567 */
export const grouped = (count: number | bigint): string => counts.format(count);

/** "1 shuffle", "2,000 shuffles". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}
