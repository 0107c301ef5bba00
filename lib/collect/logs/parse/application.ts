import type { FactFields, ReadFields } from "./celeborn-facts";
import type { JsonLine } from "./json-line";

const MAX_SHUFFLES_REMEMBERED = 1000;
const SPARK_APP_ID =
  /application_\d{13}_\d{4,10}(?:_\d{1,2}(?!\d))?|app-\d{14}-\d{4,10}|spark-[0-9a-f]{32}|local-\d{13}/;
const YARN_ID = /(container|appattempt)_(?:e\d{1,5}_)?(\d{13}_\d{4,10})_(\d{1,6})/;

export type ShuffleFacts = Pick<FactFields, "appShuffleId" | "jobId" | "partitionType" | "numMappers" | "numReducers">;

/** What a log has said so far about the application that wrote it. Plain data, saved with a file's position. */
export interface Application {
  id?: string;
  name?: string;
  shuffles: Record<number, ShuffleFacts>;
}

/** Celeborn's id is Spark's with the attempt and an optional UUID added, and a driver may log only the short form. */
export function isFullerId(full: string, short: string): boolean {
  return full === short || full.startsWith(`${short}_`) || full.startsWith(`${short}-`);
}

/** The application that the log is about once it has named `id`: the same one, or the next in a joined log. */
export function named(app: Application, id: string): Application {
  if (app.id === undefined || isFullerId(id, app.id)) app.id = id;
  return isFullerId(app.id, id) ? app : { id, shuffles: {} };
}

export function appIdInPath(path: string): string | undefined {
  return SPARK_APP_ID.exec(path)?.[0];
}

/** Reads a container id, or an attempt id, whose number Celeborn adds in cluster mode. */
export function appIdFromYarn(text: string): string | undefined {
  const [, kind, id, attempt] = YARN_ID.exec(text) ?? [];
  return id && (kind === "container" ? `application_${id}` : `application_${id}_${Number(attempt)}`);
}

/** Reads an event log's `SparkListenerApplicationStart`. */
export function appInEvent(event: JsonLine): Application | null {
  const { "App ID": id, "App Attempt ID": attempt, "App Name": name } = event;
  if (typeof id !== "string") return null;
  return {
    id: typeof attempt === "string" ? `${id}_${attempt}` : id,
    name: typeof name === "string" ? name : undefined,
    shuffles: {},
  };
}

export function rememberShuffle(app: Application, { shuffleId, ...fields }: FactFields): void {
  if (shuffleId === undefined) return;
  if (!app.shuffles[shuffleId]) {
    const known = Object.keys(app.shuffles);
    if (known.length >= MAX_SHUFFLES_REMEMBERED) {
      for (const oldest of known.slice(0, known.length / 2)) delete app.shuffles[Number(oldest)];
    }
  }
  app.shuffles[shuffleId] = { ...app.shuffles[shuffleId], ...fields };
}

/** The registered shuffles, oldest first, that a read with no shuffle id could belong to. */
export function shufflesFitting(app: Application, { partitionId = 0 }: ReadFields): number[] {
  return Object.entries(app.shuffles)
    .filter(([, shuffle]) => partitionId < (shuffle.numReducers ?? Infinity))
    .map(([id]) => Number(id));
}
