"use client";

import type { ReactNode } from "react";
import {
  AppLink,
  CodeBlock,
  Comparison,
  Facts,
  FindingCard,
  formatBytes,
  formatDifference,
  Loaded,
  Notice,
  Pager,
  type Params,
  Tag,
  Time,
  useApiList,
  withParams,
} from "@/components/ui";
import type { Page } from "@/lib/http/list-query";
import { shufflePath } from "@/lib/shared/paths";
import { DAY_MS } from "@/lib/shared/units";
import type { FailureView } from "@/lib/shuffle/views/failure";
import { KIND_LOOKS } from "./looks";
import { PARTITION_ANCHOR } from "./partition-card";
import { RunbookLink } from "./runbook-link";

export type FailurePage = Page<FailureView>;

export function failureHref(failure: FailureView): string {
  return withParams(shufflePath(failure), { partition: failure.partitionId });
}

function Totals({ written, read, difference }: FailureView): ReactNode {
  if (!written || !read || !difference) return null;
  const rows = [
    {
      label: "Bytes",
      expected: formatBytes(written.bytes),
      observed: formatBytes(read.bytes),
      differs: difference.bytes !== "0",
      difference: formatDifference(written.bytes, read.bytes),
    },
    { label: "Checksum", expected: written.crc32, observed: read.crc32, differs: difference.crc32 !== 0 },
  ];
  return (
    <div className="max-w-3xl">
      <Comparison rows={rows} expectedLabel="Written" observedLabel="Read" />
    </div>
  );
}

/** Each name leads to the other failures that share it. */
function placeLinks(names: string[], filter: Params, param: string): ReactNode {
  if (names.length === 0) return null;
  return names.map((name) => (
    <AppLink key={name} href={withParams("/shuffles/failures", { ...filter, [param]: name })} className="link block">
      {name}
    </AppLink>
  ));
}

function FailureCard({ failure }: { failure: FailureView }): ReactNode {
  const { kind, message, advice, code, findings, notes, cluster, appId, tasks, hosts, workers, repairedBy } = failure;
  const around = { cluster, from: Date.parse(failure.time) - 30 * DAY_MS };
  const places = {
    Task: placeLinks(tasks, { ...around, appId }, "task"),
    "Reader's host": placeLinks(hosts, around, "host"),
    Worker: placeLinks(workers, around, "worker"),
  };
  const where = (
    <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <AppLink href={`${failureHref(failure)}#${PARTITION_ANCHOR}`}>
        Shuffle {failure.shuffleId}
        {failure.partitionId !== null && `, partition ${failure.partitionId}`}
      </AppLink>
      <Time value={failure.time} />
      {failure.evidence === "log" && <Tag>From a log only: totals not recomputed</Tag>}
      {repairedBy !== null && (
        <AppLink href={failureHref({ ...failure, shuffleId: repairedBy })}>
          Read again cleanly in shuffle {repairedBy}
        </AppLink>
      )}
    </span>
  );
  return (
    <FindingCard
      tone={KIND_LOOKS[kind].tone}
      title={message}
      where={where}
      advice={advice}
      runbook={{ area: "shuffle", code }}
    >
      {findings
        .filter((finding) => finding.message !== message)
        .map((finding) => (
          <p key={finding.message}>
            {finding.message} <RunbookLink code={finding.code} />
          </p>
        ))}
      {kind === "damaged" && <Totals {...failure} />}
      {notes.map((note) => (
        <Notice key={note.code} tone="info">
          {note.message} {note.code !== code && <RunbookLink code={note.code} />}
        </Notice>
      ))}
      {Object.values(places).some(Boolean) && <Facts items={places} />}
      {failure.celebornMessage && <CodeBlock label="Celeborn said" code={failure.celebornMessage} />}
    </FindingCard>
  );
}

/** The failures of an application, a shuffle or a partition, worst first. */
export function FailureCards({ params }: { params: Params }): ReactNode {
  const list = useApiList<FailurePage>("/shuffles/failures", { ...params, sort: "worst", limit: 5 });
  if (list.query.data?.items.length === 0) return null;
  return (
    <section aria-label="Failures" className="space-y-3">
      <Loaded query={list.query}>
        {({ items }) => items.map((failure) => <FailureCard key={failure.id} failure={failure} />)}
      </Loaded>
      <Pager list={list} />
    </section>
  );
}
