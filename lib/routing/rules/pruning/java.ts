// The behaviour of Java that shows through in Pinot's answers.

export const LONG_MAX = 2n ** 63n - 1n;
export const LONG_MIN = -(2n ** 63n);

export type IntegerRange = { min: bigint; max: bigint };
export const LONG_RANGE: IntegerRange = { min: LONG_MIN, max: LONG_MAX };
export const INT_RANGE: IntegerRange = { min: -(2n ** 31n), max: 2n ** 31n - 1n };

export function wrap(value: bigint): bigint {
  return BigInt.asIntN(64, value);
}

export function saturate(value: bigint, { min, max }: IntegerRange = LONG_RANGE): bigint {
  if (value > max) return max;
  return value < min ? min : value;
}

/** The cast `(long) value`. */
export function truncateToLong(value: number): bigint {
  if (Number.isFinite(value)) return saturate(BigInt(Math.trunc(value)));
  if (Number.isNaN(value)) return 0n;
  return value > 0 ? LONG_MAX : LONG_MIN;
}

/** Up to 15 plain digits, which is nearly every time: going through a double is several times faster. */
function parseShortInteger(text: string): bigint | undefined {
  if (text.length === 0 || text.length > 15) return undefined;
  let value = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) - 48;
    if (digit < 0 || digit > 9) return undefined;
    value = value * 10 + digit;
  }
  return BigInt(value);
}

export function parseInteger(text: string, { min, max }: IntegerRange = LONG_RANGE): bigint | undefined {
  const value = parseShortInteger(text) ?? (/^[+-]?0*\d{1,19}$/.test(text) ? BigInt(text) : undefined);
  return value !== undefined && value >= min && value <= max ? value : undefined;
}

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,9}))?$/i;

export function parseDouble(text: string): number | undefined {
  return DECIMAL.test(text.trim()) ? Number(text) : undefined;
}

/** `new BigDecimal(text).longValue()`: drops the fraction and keeps the low 64 bits. */
export function parseDecimalAsLong(text: string): bigint | undefined {
  const match = DECIMAL.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = "", exponent = "0"] = match;
  const digits = whole + fraction;
  // 10^64 is a multiple of 2^64, so further zeros, and all but the last 64 digits, change nothing.
  const length = Math.max(0, Math.min(whole.length + Number(exponent), digits.length + 64));
  return wrap(BigInt(`${sign}0${digits.padEnd(length, "0").slice(0, length).slice(-64)}`));
}

function spreadHash(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash ^ (hash >>> 16);
}

/** The order in which a `HashMap` that started with `capacity` buckets gives back these entries. */
export function inHashMapOrder<T>(entries: Map<string, T>, capacity: number): T[] {
  let buckets = 1;
  while (buckets < capacity || entries.size > buckets * 0.75) buckets *= 2;
  return Array.from(entries, ([key, value]) => ({ bucket: spreadHash(key) & (buckets - 1), value }))
    .sort((a, b) => a.bucket - b.bucket)
    .map(({ value }) => value);
}
