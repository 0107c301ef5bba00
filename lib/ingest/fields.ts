import { z } from "zod";
import { MINUTE_MS } from "@/lib/shared/units";

const EARLIEST_TIME = Date.UTC(2000, 0, 1);
const MAX_AHEAD_MS = 10 * MINUTE_MS;

/** Words a wrong type as `message`, and a missing field as such. */
export const mustBe = (message: string): { error(issue: { input?: unknown }): string } => ({
  error: ({ input }) => (input === undefined ? "is required" : `must be ${message}`),
});

/** Text that Postgres stores unchanged. */
export const text = (mostCharacters: number): z.ZodString =>
  z
    .string(mustBe("a string"))
    .max(mostCharacters, `must be at most ${mostCharacters} characters`)
    .refine((value) => !value.includes("\0") && value.isWellFormed(), "must not hold a NUL or half a surrogate pair");

export const name = text(512).min(1, "must not be empty");

export const int32 = z.int32(mustBe("a 32-bit integer"));

export const count = int32.min(0, "must not be negative");

const INT64 = mustBe("a 64-bit integer, as a number or a decimal string");

/** The body's parser gives a bigint for a number that a double would round. */
export const int64 = z
  .union([z.int(INT64), z.string().regex(/^-?\d{1,20}$/, INT64), z.bigint()], INT64)
  .transform((value) => BigInt(value))
  .refine((value) => BigInt.asIntN(64, value) === value, INT64);

const INSTANT = mustBe("RFC 3339 with an offset, or epoch milliseconds");
const RFC_3339 = z.regexes.datetime({ offset: true });

/** RFC 3339 also allows a space for the T, and lower case. Java and strftime write an offset without its colon. */
const normalised = (time: string): string =>
  time
    .toUpperCase()
    .replace(" ", "T")
    .replace(/([+-]\d\d)(\d\d)$/, "$1:$2");

/** Any moment, as epoch milliseconds. */
export const anyInstant = z
  .union([z.number(), z.string().max(64, INSTANT)], INSTANT)
  .transform((value) => {
    if (typeof value === "number" || /^\d+$/.test(value)) return Math.floor(Number(value));
    return RFC_3339.test(normalised(value)) ? Date.parse(normalised(value)) : NaN;
  })
  .refine((time) => !Number.isNaN(new Date(time).getTime()), { ...INSTANT, abort: true });

/** A moment at which something can have happened, as epoch milliseconds. */
export const instant = anyInstant
  .refine((time) => time >= EARLIEST_TIME, "is before the year 2000: send milliseconds, not seconds")
  .refine((time) => time <= Date.now() + MAX_AHEAD_MS, "is over ten minutes ahead: check the sender's clock");

const common = { cluster: name.optional(), time: instant.optional() };

/** A record's schema. Ingest fills in `cluster` and `time`, and takes a null in an optional field as absent. */
export const recordOf = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Omit<typeof common, keyof Shape> & Shape> =>
  z.object({ type: z.literal(type), ...common, ...shape });
