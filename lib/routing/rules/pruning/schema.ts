import type { Zone } from "luxon";
import { reject, toRefusal, unlessRefused } from "./refusal";
import { type Expression, type Value, valueToSql } from "./sql/expression";
import { parseTimeFormat, type TimeFormat } from "./time/format";
import { zoneOf } from "./time/zones";

export type TableSchema = {
  timeColumn: { name: string; dataType: string; format: string } | null;
  /** The data types of other columns. One that is left out is taken to exist. */
  columns?: Record<string, string>;
  brokerTimeZone?: string;
  timePruner: boolean;
  /** Such as "1.3.0". Without it, the newest release is assumed. */
  pinotVersion?: string;
};

export type TimeColumn = { name: string; dataType: string; formatText: string; format: TimeFormat };

/** A schema made ready for use. */
export type Table = {
  time: TimeColumn | null;
  zone: Zone;
  /** Brokers do from release 1.4. */
  rewritesDateTrunc: boolean;
  /** The schema's spelling of each column, by its name in lower case. */
  spellings: Map<string, string>;
  dataTypes: Map<string, string>;
};

const tables = new WeakMap<TableSchema, Table>();

export function tableOf(schema: TableSchema): Table {
  const known = tables.get(schema);
  if (known) return known;
  const { timeColumn, columns = {}, brokerTimeZone = "UTC" } = schema;
  const zone = zoneOf(brokerTimeZone);
  const dataTypes = new Map(Object.entries(columns));
  if (timeColumn) dataTypes.set(timeColumn.name, timeColumn.dataType);
  const time = timeColumn && {
    ...timeColumn,
    formatText: timeColumn.format,
    format: parseTimeFormat(timeColumn.dataType === "TIMESTAMP" ? "TIMESTAMP" : timeColumn.format, zone),
  };
  const table = {
    time,
    zone,
    rewritesDateTrunc: !/^(0|1\.[0-3])\./.test(schema.pinotVersion ?? ""),
    dataTypes,
    spellings: new Map([...dataTypes.keys()].map((name) => [name.toLowerCase(), name])),
  };
  tables.set(schema, table);
  return table;
}

/** What Pinot would refuse in the schema's time format or zone, if anything. */
export function schemaProblem(schema: TableSchema): string | null {
  try {
    tableOf(schema).time?.format.fromMillis(0n);
    return null;
  } catch (error) {
    const { kind, detail } = toRefusal(error);
    return kind === "unknowable" ? null : detail;
  }
}

export function isTimeColumn(expression: Expression, time: TimeColumn): boolean {
  return expression.kind === "column" && expression.name === time.name;
}

/** The value that the column would hold for a time. */
export function columnValue({ dataType, format }: TimeColumn, millis: bigint): Value {
  const value = format.fromMillis(millis);
  if (dataType === "STRING") return String(value);
  return /^\d+$/.test(String(value)) ? BigInt(value) : value;
}

/** A time as a SQL literal in the time column's format. */
export function timeLiteral(schema: TableSchema, millis: bigint): string {
  return valueToSql(columnValue(tableOf(schema).time ?? reject("The table has no time column"), millis));
}

/** The time that a value of the time column stands for, such as a time boundary; null if it is not in the column's format. */
export function timeMillis(schema: TableSchema, value: string): bigint | null {
  return unlessRefused(() => tableOf(schema).time?.format.toMillis(value)) ?? null;
}
