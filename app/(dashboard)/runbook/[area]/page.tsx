"use client";

import type { ReactNode } from "react";
import { RunbookText } from "@/components/runbook/runbook-text";
import { ButtonLink, Loaded, PageHeader, useApi, useRouteParams } from "@/components/ui";
import type { ReplyOf } from "@/lib/http/endpoint";
import type { getRunbook } from "@/lib/runbook/api";
import { encodePath } from "@/lib/shared/paths";
import { RUNBOOK_AREAS } from "@/lib/shared/runbooks";

const NAMES = { shuffle: "Shuffles", routing: "Routing", migration: "Migrations", sources: "Sources" };

export default function RunbookPage(): ReactNode {
  const { area } = useRouteParams<"area">();
  const query = useApi<ReplyOf<typeof getRunbook>>(encodePath`/runbooks/${area}`, undefined, { pollMs: false });
  return (
    <>
      <PageHeader
        title="Runbook"
        description="What each finding means, and what to do about it."
        actions={RUNBOOK_AREAS.map((other) => (
          <ButtonLink key={other} href={`/runbook/${other}`} variant={other === area ? "primary" : "secondary"}>
            {NAMES[other]}
          </ButtonLink>
        ))}
      />
      <Loaded query={query}>{({ markdown }) => <RunbookText markdown={markdown} />}</Loaded>
    </>
  );
}
