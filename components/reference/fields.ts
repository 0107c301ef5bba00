import type { JsonSchema } from "@/lib/openapi/document";

export interface Field {
  name: string;
  required: boolean;
  schema: JsonSchema;
}

const isSchema = (value: unknown): value is JsonSchema => typeof value === "object" && value !== null;

export function alternativesOf(schema: JsonSchema): JsonSchema[] {
  return (schema.oneOf ?? schema.anyOf)?.flatMap(alternativesOf) ?? [schema];
}

function namesOf(schema: JsonSchema): string[] {
  if (schema.$ref) return [schema.$ref.slice(schema.$ref.lastIndexOf("/") + 1)];
  if (schema.const !== undefined) return [JSON.stringify(schema.const)];
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value));
  if (isSchema(schema.items)) return [`Array<${describeType(schema.items)}>`];
  return [schema.type ?? "any"].flat();
}

export function describeType(schema: JsonSchema): string {
  return [...new Set(alternativesOf(schema).flatMap(namesOf))].join(" | ");
}

function nestedFields(schema: JsonSchema, name: string): Field[] {
  if (isSchema(schema.items)) return alternativesOf(schema.items).flatMap((item) => fieldsOf(item, `${name}[].`));
  return fieldsOf(schema, `${name}.`);
}

/** An object's fields, with those of nested objects under dotted names. */
export function fieldsOf({ properties = {}, required = [] }: JsonSchema, prefix = ""): Field[] {
  return Object.entries(properties).flatMap(([key, schema]) => {
    if (!isSchema(schema)) return [];
    const field = { name: prefix + key, required: required.includes(key), schema };
    return [field, ...alternativesOf(schema).flatMap((option) => nestedFields(option, field.name))];
  });
}
