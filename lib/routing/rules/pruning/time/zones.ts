import { LRUCache } from "lru-cache";
import { FixedOffsetZone, IANAZone, type Zone } from "luxon";
import { DAY_MS, MINUTE_MS } from "@/lib/shared/units";
import { excerpt, Refused, reject } from "../refusal";

export const UTC: Zone = FixedOffsetZone.utcInstance;

/** Milliseconds east of UTC in `Z`, `+05`, `+0530` or `+05:30`. */
export function parseOffset(text: string): number | undefined {
  if (text === "Z") return 0;
  const match = /^([+-])([01]?\d|2[0-3])(?::?([0-5]\d))?$/.exec(text);
  return match
    ? (match[1] === "-" ? -MINUTE_MS : MINUTE_MS) * (Number(match[2]) * 60 + Number(match[3] ?? 0))
    : undefined;
}

const knownIds = new LRUCache<string, boolean>({ max: 1000, memoMethod: (id) => IANAZone.isValidZone(id) });

/** Java, unlike Intl, minds the case of a zone's name. */
function namedZone(id: string): Zone | undefined {
  if (id === "UTC") return UTC;
  return /^[A-Z][\w+-]{0,30}(\/[A-Z][\w+-]{0,30}){0,2}$/.test(id) && knownIds.memo(id)
    ? IANAZone.create(id)
    : undefined;
}

function fixedZone(text: string): Zone | undefined {
  const offset = parseOffset(text);
  return offset === undefined ? undefined : FixedOffsetZone.instance(offset / MINUTE_MS);
}

/** A zone named in a query, where an unknown one is an error. */
export function zoneOf(id: string): Zone {
  return namedZone(id) ?? fixedZone(id.replace(/^(GMT|UTC)/, "")) ?? reject(`${excerpt(id)} is not a time zone`);
}

/** A zone named in a schema, where an unknown one silently means GMT. */
export function zoneOrGmt(id: string): Zone {
  return namedZone(id) ?? (id.startsWith("GMT") ? fixedZone(id.slice(3)) : undefined) ?? UTC;
}

/** Dates that JavaScript can hold, with room for any offset. */
export function toCalendarMillis(millis: bigint | number): number {
  if (Math.abs(Number(millis)) < 8e15) return Number(millis);
  throw new Refused("unknowable", "The filter works with a date that is over 250,000 years away");
}

// Asking Intl for an offset costs more than all the rest of a query, and offsets hardly ever change within a day.
const offsetsAtMidnight = new LRUCache<string, number>({ max: 50_000 });

function offsetAtMidnight(zone: Zone, day: number): number {
  const key = `${day}${zone.name}`;
  const offset = offsetsAtMidnight.get(key) ?? zone.offset(day * DAY_MS);
  offsetsAtMidnight.set(key, offset);
  return offset;
}

function offsetAt(zone: Zone, instant: number): number {
  if (zone.isUniversal) return zone.offset(instant) * MINUTE_MS;
  const day = Math.floor(instant / DAY_MS);
  const offset = offsetAtMidnight(zone, day);
  return Math.round((offset === offsetAtMidnight(zone, day + 1) ? offset : zone.offset(instant)) * MINUTE_MS);
}

/** The instants at which the zone's clocks show `local`, earliest first: none in a daylight-saving gap, two in an overlap. */
export function instantsOf(zone: Zone, local: number): number[] {
  const offsets = new Set([offsetAt(zone, local - DAY_MS), offsetAt(zone, local + DAY_MS)]);
  return [...offsets].filter((offset) => offsetAt(zone, local - offset) === offset).map((offset) => local - offset);
}

/** A time in a gap moves forward by the gap's length. */
export function lenientInstant(zone: Zone, local: number, inOverlap: "earlier" | "later"): number {
  return instantsOf(zone, local).at(inOverlap === "earlier" ? 0 : -1) ?? local - offsetAt(zone, local - DAY_MS);
}
