import { z } from "zod";

const LONG = 1000;

function unwrap(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodPipe) return unwrap(schema.in);
  return schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? unwrap(schema.unwrap()) : schema;
}

const fits = (schema: z.core.$ZodType, value: unknown): boolean => z.safeParse(schema, value).success;

/** Cuts a long list or map after its first bad entry. zod would describe every one, and millions would fill the heap. */
export function cutAtFirstFault(field: z.core.$ZodType, value: object): object {
  if (Array.isArray(value) && value.length < LONG) return value;
  const schema = unwrap(field);
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    const most = (schema._zod.bag.maximum as number | undefined) ?? Infinity;
    const bad = value.findIndex((entry, at) => at === most || !fits(schema.element, entry));
    return bad === -1 ? value : value.slice(0, bad + 1);
  }
  if (!(schema instanceof z.ZodRecord) || Array.isArray(value)) return value;
  const entries = value as Record<string, unknown>;
  const keys = Object.keys(entries);
  const isBad = (key: string): boolean => !fits(schema.keyType, key) || !fits(schema.valueType, entries[key]);
  const bad = keys.length < LONG ? undefined : keys.find(isBad);
  return bad === undefined ? value : { [bad]: entries[bad] };
}
