"use client";

import type { ReactNode } from "react";
import { Card, CellNote, CodeBlock, DataTable, Disclosure, shellQuote, Tabs, Tag, type Column } from "@/components/ui";
import type { OpenApiDocument, Operation } from "@/lib/openapi/document";
import { alternativesOf, describeType, fieldsOf, type Field } from "./fields";

type Call = Operation & { method: string; path: string };

function presenceOf({ required, schema }: Field): string {
  if (required) return "Required";
  return schema.default === undefined ? "Optional" : `Default ${JSON.stringify(schema.default)}`;
}

const FIELD_COLUMNS: Column<Field>[] = [
  {
    header: "Name",
    cell: ({ name, schema }) => (
      <>
        <code className="font-semibold">{name}</code>
        {schema.description && <CellNote>{schema.description}</CellNote>}
      </>
    ),
  },
  { header: "Type", cell: ({ schema }) => <code>{describeType(schema)}</code> },
  { header: "Presence", cell: presenceOf },
];

function FieldTable({ label, fields }: { label: string; fields: Field[] }): ReactNode {
  if (fields.length === 0) return null;
  return (
    <>
      <p className="text-xs font-medium text-muted">{label}</p>
      <DataTable label={label} columns={FIELD_COLUMNS} rows={fields} rowKey={(_, index) => index} />
    </>
  );
}

function curlFor({ method, path, requestBody, security }: Call): string {
  return [
    `curl -X ${method} ${shellQuote(`${window.location.origin}/api/v1${path}`)}`,
    security.length > 0 && `-H "Authorization: Bearer $SHUFFLEWATCH_TOKEN"`,
    requestBody && `-H 'Content-Type: ${Object.keys(requestBody.content)[0]}' --data-binary @FILE`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

function CallDetails({ call }: { call: Call }): ReactNode {
  const body = call.requestBody?.content["application/json"]?.schema;
  const forms = body ? alternativesOf(body) : [];
  const summary = (
    <>
      <code className="font-semibold wrap-anywhere">
        {call.method} {call.path}
      </code>
      <span className="text-muted">{call.summary}</span>
      <Tag>{call["x-scope"]}</Tag>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <CodeBlock code={curlFor(call)} />
      <FieldTable label="Parameters" fields={call.parameters} />
      {forms.map((form, index) => (
        <FieldTable key={index} label={index === 0 ? "Body" : "Or this body"} fields={fieldsOf(form)} />
      ))}
    </Disclosure>
  );
}

function Calls({ paths, tags: topics }: OpenApiDocument): ReactNode {
  const calls = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
  );
  return topics.map(({ name }) => (
    <Card key={name} title={name}>
      <div className="-my-2.5 divide-y">
        {calls
          .filter(({ tags }) => tags.includes(name))
          .map((call) => (
            <CallDetails key={call.operationId} call={call} />
          ))}
      </div>
    </Card>
  ));
}

function Records({ components: { schemas } }: OpenApiDocument): ReactNode {
  const types = alternativesOf(schemas.Record).map(describeType);
  return (
    <Card title="Records" description="POST /ingest takes one, an array of them, or NDJSON, plain or gzipped.">
      <div className="-my-2.5 divide-y">
        {types.map((type) => (
          <Disclosure key={type} summary={<code className="font-semibold">{type}</code>}>
            <FieldTable label="Fields" fields={fieldsOf(schemas[type])} />
          </Disclosure>
        ))}
      </div>
    </Card>
  );
}

export function ApiReference({ document }: { document: OpenApiDocument }): ReactNode {
  return (
    <Tabs
      label="API reference"
      tabs={[
        { value: "calls", label: "Calls", content: <Calls {...document} /> },
        { value: "records", label: "Records", content: <Records {...document} /> },
      ]}
    />
  );
}
