import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { type Entry, parseLines, parseRecords } from "@/lib/ingest/parse-body";
import { UserError } from "@/lib/user-error";

/** NDJSON goes a line at a time, since evidence can be larger than one string may be. */
async function* entriesOf(file: string): AsyncGenerator<[place: string, entry: Entry]> {
  const bytes = createReadStream(file);
  const input: Readable = file.endsWith(".gz") ? pipeline(bytes, createGunzip(), () => {}) : bytes;
  const arrayLines: string[] = [];
  let isArray: boolean | undefined;
  let number = 0;
  for await (const line of createInterface({ input, crlfDelay: Infinity })) {
    number++;
    if (line.trim() === "") continue;
    isArray ??= line.trimStart().startsWith("[");
    if (isArray) arrayLines.push(line);
    else for (const entry of parseLines(Buffer.from(line))) yield [`Line ${number}`, entry];
  }
  let index = 0;
  if (isArray) for (const entry of parseRecords(Buffer.from(arrayLines.join("\n")))) yield [`Record ${++index}`, entry];
}

export async function* readEntries(file: string): ReturnType<typeof entriesOf> {
  try {
    yield* entriesOf(file);
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${(error as Error).message}`);
  }
}
