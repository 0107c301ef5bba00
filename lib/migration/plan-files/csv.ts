import { CsvError, parse } from "csv-parse/sync";

import { FORMAT_VERSION, NAMING_FLAG, UPGRADE_FLAG } from "@/lib/shared/spark-settings";
import { type Entry, PlanFileError } from "./entry";

export const UNNAMED = "(unnamed)";
const DELIMITERS = [",", ";", "\t", "|"];
const LINES_SEARCHED_FOR_HEADER = 20;

const headerKey = (header: string): string => header.toLowerCase().replace(/[^a-z0-9]/g, "");

/** Each column with the other headers that mean it. */
const COLUMNS = {
  location: ["checkpoint", "checkpoint location"],
  cluster: [],
  source_names: ["names", "sources"],
  source_paths: ["paths"],
  can_upgrade: ["engine.canUpgrade"],
  engine_version: [],
  format_version: [FORMAT_VERSION],
  upgrade_flag: [UPGRADE_FLAG],
  naming_flag: [NAMING_FLAG],
};
type Column = keyof typeof COLUMNS;
type Row = Partial<Record<Column, string>>;

const COLUMN_OF = new Map(
  Object.entries(COLUMNS).flatMap(([column, others]) =>
    [column, ...others].map((name) => [headerKey(name), column as Column]),
  ),
);

function parseRows(text: string, delimiter: string, toLine?: number): { cells: string[]; line: number }[] {
  const rows = parse(text, {
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== "\t",
    skip_records_with_error: toLine !== undefined,
    to_line: toLine,
  });
  // An apostrophe is how a spreadsheet, and our own export, marks a cell as text.
  return rows.map((cells, index) => ({
    cells: cells.map((cell) => cell.trim().replace(/^'(?=[=+\-@\d])/, "")),
    line: index + 1,
  }));
}

const columnsOf = (cells: string[]): (Column | undefined)[] => cells.map((cell) => COLUMN_OF.get(headerKey(cell)));
const isHeader = ({ cells }: { cells: string[] }): boolean =>
  columnsOf(cells).includes("location") && columnsOf(cells).includes("source_names");

function readSwitch(row: Row, column: Column): boolean | undefined {
  const cell = row[column];
  if (!cell) return undefined;
  if (/^(true|yes|y|on|1)$/i.test(cell)) return true;
  if (/^(false|no|n|off|0)$/i.test(cell)) return false;
  throw new PlanFileError(`${column} is "${cell}". Write true or false.`);
}

function readVersion({ format_version: cell }: Row): string | undefined {
  const version = cell && /^v?([12])([.,]0+)?$/i.exec(cell)?.[1];
  if (cell && !version) throw new PlanFileError(`format_version is "${cell}". Write 1 or 2.`);
  return version || undefined;
}

/** A comma inside braces belongs to a glob. */
const readList = (cell: string): (string | null)[] =>
  (cell.match(/(?:\{[^{}]{0,500}\}|[^,;|\r\n])+/g) ?? [])
    .map((item) => item.trim())
    .filter((item) => item !== "")
    .map((item) => ([UNNAMED, "-", "null"].includes(item) ? null : item));

function planOf(row: Row): object {
  const canUpgrade = readSwitch(row, "can_upgrade");
  const settings = {
    [FORMAT_VERSION]: readVersion(row),
    [UPGRADE_FLAG]: readSwitch(row, "upgrade_flag"),
    [NAMING_FLAG]: readSwitch(row, "naming_flag"),
  };
  return {
    cluster: row.cluster || undefined,
    location: row.location ?? "",
    engine: canUpgrade === undefined ? undefined : { canUpgrade, version: row.engine_version || undefined },
    sourceNames: readList(row.source_names ?? ""),
    sourcePaths: row.source_paths ? readList(row.source_paths) : undefined,
    config: Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)),
  };
}

function entryOf(cells: string[], columns: (Column | undefined)[], where: string): Entry {
  if (cells.slice(columns.length).some(Boolean)) {
    return { where, fault: "has more cells than the header. Quote a list that holds the delimiter." };
  }
  const row: Row = Object.fromEntries(columns.flatMap((column, index) => (column ? [[column, cells[index]]] : [])));
  if (!row.source_names) return { where, isBlank: true };
  try {
    return { where, value: planOf(row) };
  } catch (error) {
    if (error instanceof PlanFileError) return { where, fault: error.message };
    throw error;
  }
}

export function csvEntries(text: string): Entry[] {
  const delimiter = DELIMITERS.find((candidate) =>
    parseRows(text, candidate, LINES_SEARCHED_FOR_HEADER).some(isHeader),
  );
  if (!delimiter)
    throw new PlanFileError("The file is neither JSON, nor CSV with the columns location and source_names.");
  try {
    const rows = parseRows(text, delimiter);
    const headerAt = rows.findIndex(isHeader);
    const columns = columnsOf(rows[headerAt].cells);
    const repeated = columns.find((column, index) => column && columns.indexOf(column) < index);
    if (repeated) throw new PlanFileError(`Two columns mean ${repeated}. Remove one.`);
    return rows
      .slice(headerAt + 1)
      .filter((row) => row.cells.some(Boolean) && !isHeader(row))
      .map(({ cells, line }) => entryOf(cells, columns, `Row ${line}`));
  } catch (error) {
    throw error instanceof CsvError ? new PlanFileError(`The CSV cannot be read. ${error.message}`) : error;
  }
}
