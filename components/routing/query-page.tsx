"use client";

import type { ReactNode } from "react";
import {
  AppLink,
  Badge,
  ButtonLink,
  Card,
  CodeBlock,
  Comparison,
  Facts,
  FindingCard,
  formatCount,
  formatDifference,
  formatRatio,
  Identifier,
  Loaded,
  type Look,
  PageHeader,
  plural,
  Time,
  useApi,
  withParams,
} from "@/components/ui";
import type { QueryDetail } from "@/lib/routing/store/read/query-detail";
import { queryPath, tablePath } from "@/lib/shared/paths";
import { Findings } from "./findings";
import { FINDINGS, VERDICTS } from "./looks";
import { SegmentTimeline, useZoom } from "./segment-timeline";

/** Longer SQL would not survive as a link. */
const MAX_LINKED_SQL = 4000;

function Counts({ detail }: { detail: QueryDetail }): ReactNode {
  const { verdict, observed, expected, expectedByCluster, inflation, slack, processed } = detail;
  const shares = Object.entries(expectedByCluster ?? {}).map(([cluster, count]) => (
    <p key={cluster}>{`${formatCount(count)} in ${cluster}`}</p>
  ));
  return (
    <Card title="Segments">
      <Comparison
        expectedLabel="Needed"
        observedLabel="Queried"
        tone={VERDICTS[verdict].tone}
        rows={[
          {
            label: "Segments",
            expected: formatCount(expected),
            observed: formatCount(observed),
            ...(expected !== null && {
              differs: observed !== expected,
              difference: formatDifference(expected, observed),
            }),
          },
        ]}
      />
      <Facts
        items={{
          Inflation: inflation === null ? null : formatRatio(inflation),
          "Needed, by cluster": shares.length > 1 ? shares : null,
          "Allowed for commits": slack === null ? null : plural(slack, "segment"),
          "Processed by servers": processed === null ? null : formatCount(processed),
        }}
      />
    </Card>
  );
}

function Detail({ detail }: { detail: QueryDetail }): ReactNode {
  const { cluster, table, broker, requestId, time, sql, federated, verdict, reason, explanation, findings, timeline } =
    detail;
  const tableHref = table === null ? null : tablePath(cluster, table);
  const isOptionHidden = federated && !/enableMultiClusterRouting/i.test(sql);
  const whatIfSql = isOptionHidden ? `SET enableMultiClusterRouting=true;\n${sql}` : sql;
  return (
    <>
      {explanation && (
        <FindingCard
          tone={VERDICTS[verdict].tone}
          title={explanation.message}
          advice={explanation.advice}
          runbook={{ area: "routing", code: reason ?? verdict }}
        />
      )}
      <Findings findings={findings} />
      <Counts detail={detail} />
      <Card
        title="Query"
        actions={
          tableHref &&
          sql.length <= MAX_LINKED_SQL && (
            <ButtonLink small href={withParams(tableHref, { tab: "what-if", sql: whatIfSql })}>
              Edit in the what-if box
            </ButtonLink>
          )
        }
      >
        <CodeBlock code={sql} />
        <Facts
          items={{
            Table: tableHref && <AppLink href={tableHref}>{table}</AppLink>,
            Cluster: cluster,
            Broker: <Identifier value={broker} />,
            "Request id": <Identifier value={requestId} />,
            Route: federated ? "Federated" : "Local",
            Time: <Time value={time} />,
          }}
        />
      </Card>
      {timeline && (
        <Card title="The table as it then was">
          <SegmentTimeline timeline={timeline} />
        </Card>
      )}
    </>
  );
}

/** A sound broker is no good news for a query that loses rows. */
function lookOf({ verdict, findings }: QueryDetail): Look {
  return verdict === "ok" && findings.length > 0 ? FINDINGS[findings[0].code] : VERDICTS[verdict];
}

export function QueryPage(key: { cluster: string; broker: string; requestId: string }): ReactNode {
  const [zoom] = useZoom();
  const query = useApi<QueryDetail>(queryPath(key), zoom);
  const table = query.data?.table;
  return (
    <>
      <PageHeader
        title={`Query ${key.requestId}`}
        badge={query.data && <Badge look={lookOf(query.data)} />}
        back={table ? { href: tablePath(key.cluster, table), label: table } : { href: "/routing", label: "Routing" }}
      />
      <Loaded query={query}>{(detail) => <Detail detail={detail} />}</Loaded>
    </>
  );
}
