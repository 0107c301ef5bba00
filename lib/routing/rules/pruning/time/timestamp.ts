import type { Zone } from "luxon";
import { parseInteger } from "../java";
import { excerpt, reject } from "../refusal";
import { daysInMonth, fractionMillis, localMillis, type LocalTime } from "./calendar";
import { lenientInstant, parseOffset } from "./zones";

const JDBC = /^(\d{4})-(\d\d?)-(\d\d?) (\d{1,9}):(\d{1,9}):(\d{1,9})(?:\.(\d{1,9}))?$/;
const ISO =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]|24(?=:00)):([0-5]\d)(?::([0-5]\d))?(?:\.(\d{1,9}))?)?(Z|[+-][01]\d:[0-5]\d)?$/;

function fieldsOf(match: RegExpExecArray | null): LocalTime | undefined {
  if (!match) return undefined;
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map((field) => Number(field ?? 0));
  if (month < 1 || month > 12 || day < 1 || day > 31) return undefined;
  return { year, month, day, hour, minute, second, millisecond: fractionMillis(match[7]) };
}

/** The forms that Pinot takes for a TIMESTAMP. Java reads 30 February as 2 March in the first, and as 28 February in the last. */
export function parseTimestamp(text: string, zone: Zone): bigint {
  const jdbc = fieldsOf(JDBC.exec(text.trim()));
  if (jdbc) return BigInt(lenientInstant(zone, localMillis(jdbc), "later"));
  const millis = parseInteger(text);
  if (millis !== undefined) return millis;
  const match = ISO.exec(text);
  const iso = fieldsOf(match) ?? reject(`'${excerpt(text)}' is not a timestamp, such as '2025-03-03 07:30:00'`);
  const local = localMillis({ ...iso, day: Math.min(iso.day, daysInMonth(iso.year, iso.month)) });
  const offset = parseOffset(match?.[8] ?? "");
  return BigInt(offset === undefined ? lenientInstant(zone, local, "earlier") : local - offset);
}
