"use client";

import { useQuery } from "@tanstack/react-query";
import type { FormEvent, ReactNode } from "react";
import { Button, Card, ErrorNotice, formatCount, Notice, plural, request, TextArea, useFilters } from "@/components/ui";
import type { Explanation } from "@/lib/routing/store/read/explain";
import { Findings, SegmentNames } from "./findings";
import { SegmentTimeline, useZoom } from "./segment-timeline";

const NAMES_SHOWN = 200;

function Answer({ explanation }: { explanation: Explanation }): ReactNode {
  const { expected, total, isExact, tables, findings, timeline, staleness } = explanation;
  return (
    <>
      <p role="status" className="text-base font-semibold">
        A healthy broker would query {isExact ? "" : "at most "}
        {formatCount(expected)} of {plural(total, "segment")}.
      </p>
      {staleness && <Notice tone="warning">{staleness}</Notice>}
      <Findings findings={findings} />
      <SegmentTimeline timeline={timeline} />
      {tables.map(({ cluster, table, selected, count }) => (
        <div key={`${cluster} ${table}`}>
          <p className="text-xs text-muted">
            {table} in {cluster}
            {count === 0 && ": no segments"}
          </p>
          <SegmentNames names={selected} count={count} />
        </div>
      ))}
    </>
  );
}

export function WhatIf({ cluster, exampleSql }: { cluster: string; exampleSql: string }): ReactNode {
  const [{ sql }, setFilters] = useFilters({ sql: "" });
  const [{ spanFrom, spanTo }, setZoom] = useZoom();
  const body = { cluster, sql, maxNames: NAMES_SHOWN, ...(spanFrom && { spanFrom, spanTo }) };
  const answer = useQuery({
    queryKey: ["explain", body],
    queryFn: ({ signal }) => request<Explanation>({ method: "POST", path: "/routing/explain", body }, signal),
    enabled: sql !== "",
    retry: false,
  });

  function ask(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get("sql"));
    if (typed === sql) return void answer.refetch();
    setFilters({ sql: typed });
    setZoom({ spanFrom: null, spanTo: null });
  }

  return (
    <Card title="What if" description="Replays any SQL against the newest snapshots. Nothing is sent to Pinot.">
      <form onSubmit={ask} className="space-y-3">
        <TextArea mono required name="sql" label="SQL" defaultValue={sql || exampleSql} />
        <Button type="submit" variant="primary" busy={answer.isFetching}>
          Explain
        </Button>
      </form>
      <ErrorNotice error={answer.error} />
      {answer.data && !answer.error && <Answer explanation={answer.data} />}
    </Card>
  );
}
