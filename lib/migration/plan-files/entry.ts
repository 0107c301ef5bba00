/** One would-be plan of a file, before validation. A blank one is a spreadsheet row that names no sources. */
export type Entry = { where: string } & ({ value: unknown } | { fault: string } | { isBlank: true });

/** The file, or a cell of it, cannot be read. The message is for the user. */
export class PlanFileError extends Error {}
