import { z } from "zod";
import type { Area, Received, RecordSchema, Refusal } from "@/lib/area";
import { refusalFrom } from "@/lib/http/problem";
import { cutAtFirstFault } from "./long-lists";
import type { Entry } from "./parse-body";

export const DEFAULT_CLUSTER = "default";

const UNKNOWN_TYPE: Refusal = {
  pointer: "#/type",
  detail: "must be a record type, such as shuffle.mapper; /reference lists them",
};

/** A compiled schema goes over a bad record twice, and gains nothing on a large one. */
const LARGE_BYTES = 100_000;

export interface ValidRecord {
  area: Area;
  record: Received<object>;
  /** Its bytes in the body. */
  size: number;
}

export interface Arrival {
  time: number;
  /** The one cluster that the sender may report for. */
  boundCluster?: string;
}

export type Validator = (entry: Entry, arrival: Arrival) => ValidRecord | Refusal;

function parseFields(schema: RecordSchema, value: object): ReturnType<RecordSchema["safeParse"]> {
  const fields = value as Record<string, unknown>;
  for (const key in fields) {
    const given = fields[key];
    if (typeof given !== "object" || !Object.hasOwn(schema.shape, key)) continue;
    if (given !== null) fields[key] = cutAtFirstFault(schema.shape[key], given);
    // Many serialisers write null for a field that was not set.
    else if (!schema.shape[key].safeParse(null).success) fields[key] = undefined;
  }
  return schema.safeParse(fields);
}

/** Checks a record against the schema of its type, and fills in what it left out. */
export function createValidator(areas: Area[]): Validator {
  const types = new Map<unknown, { area: Area; schema: RecordSchema; compiled: RecordSchema }>(
    areas.flatMap((area) =>
      area.records.map((schema) => [schema.shape.type.value, { area, schema, compiled: z.compile(schema) }] as const),
    ),
  );

  return (entry, { time, boundCluster }) => {
    if ("fault" in entry) return { pointer: "#", detail: entry.fault };
    const { value, size } = entry;
    if (Array.isArray(value))
      return { pointer: "#", detail: "must be an object; send an array of records as application/json" };
    if (typeof value !== "object" || value === null) return { pointer: "#", detail: "must be an object" };
    const type = types.get((value as { type?: unknown }).type);
    if (!type) return UNKNOWN_TYPE;
    const parsed = parseFields(size > LARGE_BYTES ? type.schema : type.compiled, value);
    if (!parsed.success) return refusalFrom(parsed.error);
    const record = parsed.data as Partial<Received<object>>;
    record.cluster ??= boundCluster ?? DEFAULT_CLUSTER;
    record.time ??= time;
    if (boundCluster !== undefined && record.cluster !== boundCluster) {
      return { pointer: "#/cluster", detail: `this token may report only for the cluster "${boundCluster}"` };
    }
    return { area: type.area, record: record as Received<object>, size };
  };
}
