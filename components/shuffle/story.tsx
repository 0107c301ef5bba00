"use client";

import copyToClipboard from "copy-to-clipboard";
import { Check, ClipboardCopy, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, buttonClass, Notice, useApi, withParams } from "@/components/ui";
import { ticketMarkdown } from "@/lib/shared/shuffle-ticket";
import type { ApplicationView, StoryView } from "@/lib/shuffle/views/application";
import type { FailurePage } from "./failure-cards";
import { OUTCOME_LOOKS } from "./looks";

const FAILURES_IN_TICKET = 20;

export function Story({ story, action }: { story: StoryView; action?: ReactNode }): ReactNode {
  return (
    <Notice tone={OUTCOME_LOOKS[story.outcome].tone} title={story.message} action={action}>
      {story.advice}
    </Notice>
  );
}

type EvidenceProps = { application: ApplicationView; shuffleId?: number };

/** Offers one shuffle, or an application's failed shuffles and their reruns, as NDJSON and as text for a ticket. */
export function EvidenceButtons({ application, shuffleId }: EvidenceProps): ReactNode {
  const { cluster, appId, jobId } = application;
  const subject = { cluster, appId, jobId, shuffleId };
  const failures = useApi<FailurePage>("/shuffles/failures", { ...subject, sort: "worst", limit: FAILURES_IN_TICKET })
    .data?.items;
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    setCopied(
      await copyToClipboard(ticketMarkdown({ ...application, failures: failures ?? [], url: window.location.href })),
    );
  }
  const hasFailures = failures !== undefined && failures.length > 0;
  return (
    <>
      {hasFailures && (
        <Button icon={isCopied ? Check : ClipboardCopy} onClick={copy} onBlur={() => setCopied(false)}>
          {isCopied ? "Copied" : "Copy as Markdown"}
        </Button>
      )}
      {(hasFailures || shuffleId !== undefined) && (
        <a href={withParams("/api/v1/shuffles/evidence", subject)} download className={buttonClass()}>
          <Download aria-hidden className="size-4" />
          Download evidence
        </a>
      )}
    </>
  );
}
