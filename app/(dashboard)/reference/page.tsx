"use client";

import type { ReactNode } from "react";
import { ApiReference } from "@/components/reference/api-reference";
import { buttonClass, Loaded, PageHeader, useApi } from "@/components/ui";
import type { OpenApiDocument } from "@/lib/openapi/document";

export default function ReferencePage(): ReactNode {
  const query = useApi<OpenApiDocument>("/openapi.json", undefined, { pollMs: false });
  return (
    <>
      <PageHeader
        title="API reference"
        description="Paths are under /api/v1, and each names the least scope it needs. Errors are RFC 9457 problems, and 64-bit integers come back as strings."
        actions={
          <a href="/api/v1/openapi.json" download className={buttonClass()}>
            Download OpenAPI
          </a>
        }
      />
      <Loaded query={query}>{(document) => <ApiReference document={document} />}</Loaded>
    </>
  );
}
