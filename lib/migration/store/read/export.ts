import { stringify } from "csv-stringify/sync";
import { FORMAT_VERSION, NAMING_FLAG, UPGRADE_FLAG } from "@/lib/shared/spark-settings";
import { UNNAMED } from "../../plan-files/csv";
import { sourcesOf } from "../../rules/sources";
import type { Subject } from "../subjects";
import { itemOf, type ListFilters, pageOfSubjects } from "./list";

const PAGE_SIZE = 500;

const list = (items: (string | null)[] = []): string => items.map((item) => item ?? UNNAMED).join("; ");

type Cell = string | number | boolean | null | undefined;

/** The plan's columns are those that an import reads. */
const COLUMNS: Record<string, (item: ReturnType<typeof itemOf>, subject: Subject) => Cell> = {
  cluster: ({ cluster }) => cluster,
  location: ({ location }) => location,
  query_name: ({ queryName }) => queryName,
  query_id: ({ facts }) => facts?.queryId,
  status: ({ status }) => status,
  summary: ({ headline }) => headline?.title,
  problems: ({ problems }) => list(problems),
  blockers: ({ blockers }) => list(blockers),
  warnings: ({ warnings }) => list(warnings),
  on_restart: ({ onRestart }) => onRestart,
  verification: ({ verification }) => verification,
  findings: ({ findings }) => list(Object.keys(findings)),
  newest_batch: ({ facts }) => facts?.latestOffsetBatch,
  scanned_at: ({ scannedAt }) => scannedAt,
  suggested_names: (_, { track }) => list(sourcesOf(track).map(({ suggestedName }) => suggestedName)),
  source_names: (_, { plans }) => list(plans.at(-1)?.sourceNames),
  source_paths: (_, { plans }) => list(plans.at(-1)?.sourcePaths),
  can_upgrade: (_, { plans }) => plans.at(-1)?.engine?.canUpgrade,
  engine_version: (_, { plans }) => plans.at(-1)?.engine?.version,
  format_version: (_, { plans }) => plans.at(-1)?.config[FORMAT_VERSION],
  upgrade_flag: (_, { plans }) => plans.at(-1)?.config[UPGRADE_FLAG],
  naming_flag: (_, { plans }) => plans.at(-1)?.config[NAMING_FLAG],
};

/** Where the list separator is a semicolon, a spreadsheet splits cells on it, so what follows one must not run either. */
const defuseItems = (cell: string): string => cell.replace(/([;\t\r\n][\s"]{0,20})(?=[=+\-@])/g, "$1'");

export async function exportCsv(filters: ListFilters): Promise<string> {
  const rows: string[][] = [Object.keys(COLUMNS)];
  let cursor: string | undefined;
  do {
    const { items, next } = await pageOfSubjects(filters, PAGE_SIZE, cursor);
    for (const subject of items) {
      const item = itemOf(subject);
      rows.push(Object.values(COLUMNS).map((cell) => defuseItems(String(cell(item, subject) ?? "").trim())));
    }
    cursor = next ?? undefined;
  } while (cursor);
  return stringify(rows, { bom: true, escape_formulas: true, quoted_match: /;/, record_delimiter: "windows" });
}
