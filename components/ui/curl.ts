/** Quotes text as one word for a POSIX shell. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The command that posts these records to a server. */
export function ingestCurl(origin: string, records: object[]): string {
  const body = `[\n${records.map((record) => `  ${JSON.stringify(record)}`).join(",\n")}\n]`;
  return [
    `curl ${shellQuote(`${origin}/api/v1/ingest`)}`,
    `-H "Authorization: Bearer $SHUFFLEWATCH_TOKEN"`,
    `-H 'Content-Type: application/json'`,
    `-d ${shellQuote(body)}`,
  ].join(" \\\n  ");
}
