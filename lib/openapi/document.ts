import { z } from "zod";
import type { RecordSchema } from "@/lib/area";
import { API_ROOT } from "@/lib/http/api";
import type { Endpoint } from "@/lib/http/endpoint";
import packageJson from "@/package.json";

export type JsonSchema = z.core.JSONSchema.JSONSchema;
type Content = Record<string, { schema: JsonSchema }>;

export interface Operation {
  operationId: string;
  summary: string;
  tags: string[];
  "x-scope": Endpoint["scope"];
  security: Record<string, string[]>[];
  parameters: { name: string; in: "path" | "query"; required: boolean; schema: JsonSchema }[];
  requestBody?: { required: true; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface OpenApiDocument {
  openapi: string;
  info: { title: string; version: string; description: string };
  servers: { url: string }[];
  tags: { name: string }[];
  paths: Record<string, Record<string, Operation>>;
  /** Each record's schema is under its `type`. */
  components: { schemas: Record<string, JsonSchema>; securitySchemes: object };
}

const PROBLEM: JsonSchema = {
  type: "object",
  properties: { title: { type: "string" }, status: { type: "integer" }, detail: { type: "string" } },
};

/** Endpoints that read a file from the body themselves, with its media type. */
const FILE_BODIES: Record<string, string | undefined> = {
  "/logs": "application/octet-stream",
  "/migrations/plans": "text/plain",
};

/** Calls are listed by topic, in this order. Any other first segment of a path comes under the last. */
const TOPICS = {
  Ingest: ["ingest", "logs"],
  Incidents: ["incidents"],
  Shuffles: ["shuffles"],
  Routing: ["routing"],
  Migrations: ["migrations"],
  Sources: ["sources", "clusters"],
  Channels: ["channels"],
  Access: ["tokens", "session", "me"],
  Server: [] as string[],
};

const topicOf = (path: string): string =>
  Object.entries(TOPICS).find(([, segments]) => segments.includes(path.split("/")[1]))?.[0] ?? "Server";

const reference = (name: string): JsonSchema => ({ $ref: `#/components/schemas/${name}` });

/** What a client may send. A bigint is how the server holds a large JSON integer. */
function inputSchema(schema: z.ZodType): JsonSchema {
  const { $schema, ...json } = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema._zod.def.type === "bigint") jsonSchema.type = "integer";
    },
  });
  return json;
}

function parametersOf(schema: z.ZodType | undefined, place: "path" | "query"): Operation["parameters"] {
  const { properties = {}, required = [] } = schema ? inputSchema(schema) : {};
  return Object.entries(properties).map(([name, property]) => ({
    name,
    in: place,
    required: place === "path" || required.includes(name),
    schema: property as JsonSchema,
  }));
}

function contentOf({ path, body }: Endpoint): Content | undefined {
  // Ingest checks each record by itself, so that a bad one costs no other, and so has no schema for the whole body.
  if (path === "/ingest") {
    const record = reference("Record");
    return {
      "application/json": { schema: { anyOf: [record, { type: "array", items: record }] } },
      "application/x-ndjson": { schema: record },
    };
  }
  const fileType = FILE_BODIES[path];
  if (fileType) return { [fileType]: { schema: { type: "string" } } };
  return body && { "application/json": { schema: inputSchema(body) } };
}

function operationOf(endpoint: Endpoint): Operation {
  const { method, path, scope, summary, params, query } = endpoint;
  const content = contentOf(endpoint);
  return {
    operationId: `${method} ${path}`.replace(/\W+/g, "_").replace(/_$/, "").toLowerCase(),
    summary,
    tags: [topicOf(path)],
    "x-scope": scope,
    security: scope === "open" ? [] : [{ token: [scope] }],
    parameters: [...parametersOf(params, "path"), ...parametersOf(query, "query")],
    requestBody: content && { required: true, content },
    responses: {
      "2XX": { description: "Success" },
      default: { description: "A problem", content: { "application/problem+json": { schema: reference("Problem") } } },
    },
  };
}

/** OpenAPI 3.1, from the very schemas that validate requests. */
export function openApiDocument(endpoints: Endpoint[], records: RecordSchema[]): OpenApiDocument {
  const paths: OpenApiDocument["paths"] = {};
  for (const endpoint of endpoints)
    (paths[endpoint.path] ??= {})[endpoint.method.toLowerCase()] = operationOf(endpoint);
  const recordSchemas = Object.fromEntries(records.map((record) => [record.shape.type.value, inputSchema(record)]));
  return {
    openapi: "3.1.0",
    info: { title: packageJson.name, version: packageJson.version, description: packageJson.description },
    servers: [{ url: API_ROOT }],
    tags: Object.keys(TOPICS).map((name) => ({ name })),
    paths,
    components: {
      schemas: { ...recordSchemas, Record: { oneOf: Object.keys(recordSchemas).map(reference) }, Problem: PROBLEM },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}
