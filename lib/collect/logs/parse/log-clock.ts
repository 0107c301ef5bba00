import { DateTime, Info, type Zone } from "luxon";
import { MINUTE_MS } from "@/lib/shared/units";
import { parseJsonLine, timeOf } from "./json-line";

/** How far into a line its prefix (time, level, thread, logger) is looked for. */
export const PREFIX_LENGTH = 300;

const YEAR_2000 = Date.UTC(2000, 0);
const ZONE_STEP_MS = 15 * MINUTE_MS;
const MAX_ZONE_OFFSET_MS = 14 * 60 * MINUTE_MS;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** Year first, as Spark, Flink and Pinot write it, or Log4j's `02 Jan 2027`. */
const DATE = String.raw`(?:(?:20)?\d\d[-/]\d\d[-/]\d\d|\d\d[ -][A-Z][a-z]{2}[ -]20\d\d)`;
const TIMESTAMP = new RegExp(
  String.raw`(?<![\d/])(${DATE}[T ]\d\d:\d\d):(\d\d)(?:[.,](\d{1,9}))?(Z| UTC| GMT| ?[+-]\d\d:?\d\d)?`,
  "g",
);

export function isTimeZone(name: string): boolean {
  return Info.normalizeZone(name).isValid;
}

export function timestampsIn(prefix: string): RegExpExecArray[] {
  const stamps: RegExpExecArray[] = [];
  TIMESTAMP.lastIndex = 0;
  for (let stamp; (stamp = TIMESTAMP.exec(prefix));) stamps.push(stamp);
  return stamps;
}

/** Turns the timestamps of one log into instants. */
export class LogClock {
  /** Whether the configured zone had to be applied to any time. */
  zoneAssumed = false;
  private readonly zone: Zone;
  private line = "";
  private stamped = { prefix: "", time: NaN };
  private minute = { text: "", asUtc: NaN };
  private zoned = { asUtc: NaN, offsetMs: 0 };

  constructor(
    zoneName: string,
    /** The last time read, which also stands for a line that has none. */
    public latest?: number,
  ) {
    this.zone = Info.normalizeZone(zoneName);
  }

  /** The time of a line whose message begins at `column` or before. */
  readLine(line: string, column: number): number | undefined {
    if (line === this.line) return this.latest;
    this.line = line;
    const prefix = line.slice(0, Math.min(column, PREFIX_LENGTH));
    const json = prefix.includes('{"') ? parseJsonLine(line) : null;
    const written = (json && timeOf(json)) ?? prefix;
    const time = typeof written === "number" ? Math.trunc(written) : this.readText(written);
    if (time >= YEAR_2000) this.latest = time;
    return this.latest;
  }

  private readText(prefix: string): number {
    if (prefix === this.stamped.prefix) return this.stamped.time;
    const stamps = timestampsIn(prefix);
    this.stamped = { prefix, time: stamps.length > 0 ? this.instantOf(stamps[1] ?? stamps[0], stamps[0]) : NaN };
    return this.stamped.time;
  }

  /** `outer` may come from kubectl or a log shipper. It is less exact than the logger's own, but tells its zone. */
  private instantOf(own: RegExpExecArray, outer: RegExpExecArray): number {
    const wallTime = this.wallTime(own);
    if (own[4]) return wallTime - offsetMs(own[4]);
    if (outer[4]) {
      const difference = wallTime - (this.wallTime(outer) - offsetMs(outer[4]));
      const offset = Math.round(difference / ZONE_STEP_MS) * ZONE_STEP_MS;
      if (Math.abs(offset) <= MAX_ZONE_OFFSET_MS && Math.abs(difference - offset) < MINUTE_MS) return wallTime - offset;
    }
    this.zoneAssumed = true;
    return wallTime - this.zoneOffsetMs(wallTime - (wallTime % MINUTE_MS));
  }

  /** The written time, as if it were UTC. */
  private wallTime([, minute, seconds, fraction = "000"]: RegExpExecArray): number {
    if (minute !== this.minute.text) this.minute = { text: minute, asUtc: minuteAsUtc(minute) };
    return (
      this.minute.asUtc +
      Number(seconds) * 1000 +
      Number(fraction.length === 3 ? fraction : fraction.padEnd(3, "0").slice(0, 3))
    );
  }

  private zoneOffsetMs(asUtc: number): number {
    if (asUtc === this.zoned.asUtc || Number.isNaN(asUtc)) return this.zoned.offsetMs;
    const local = DateTime.fromMillis(asUtc, { zone: "utc" }).setZone(this.zone, { keepLocalTime: true });
    // An hour comes twice when clocks go back. A log runs forward, so take the first reading that is not behind it.
    const readings = local.getPossibleOffsets().toSorted((a, b) => a.toMillis() - b.toMillis());
    const reading = readings.find((time) => time.toMillis() >= (this.latest ?? 0) - 5 * MINUTE_MS) ?? readings[0];
    this.zoned = { asUtc, offsetMs: reading.offset * MINUTE_MS };
    return this.zoned.offsetMs;
  }
}

function minuteAsUtc(text: string): number {
  const [first, month, third, hour, minute] = text.split(/[-/T :]/);
  const monthName = MONTHS.indexOf(month);
  const [year, day] = monthName < 0 ? [first, third] : [third, first];
  const monthNumber = monthName < 0 ? month : String(monthName + 1).padStart(2, "0");
  return Date.parse(`${year.padStart(4, "20")}-${monthNumber}-${day}T${hour}:${minute}Z`);
}

function offsetMs(zone: string): number {
  const offset = /([+-])(\d\d):?(\d\d)/.exec(zone);
  return offset ? Number(`${offset[1]}1`) * (Number(offset[2]) * 60 + Number(offset[3])) * MINUTE_MS : 0;
}
