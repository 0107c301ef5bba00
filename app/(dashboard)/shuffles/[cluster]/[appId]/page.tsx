"use client";

import type { ReactNode } from "react";
import { FailureCards } from "@/components/shuffle/failure-cards";
import { formatCoverage, formatWritten } from "@/components/shuffle/looks";
import { ShuffleTable } from "@/components/shuffle/shuffle-table";
import { EvidenceButtons, Story } from "@/components/shuffle/story";
import {
  Card,
  EmptyState,
  Facts,
  Identifier,
  Loaded,
  Notice,
  PageHeader,
  plural,
  Time,
  useApi,
  useFilters,
  useRouteParams,
} from "@/components/ui";
import { applicationPath } from "@/lib/shared/paths";
import type { ApplicationView } from "@/lib/shuffle/views/application";

function Application({ application }: { application: ApplicationView }): ReactNode {
  const { cluster, appId, jobId, appName, story, checkEnabled, incomplete } = application;
  const subject = { cluster, appId, jobId };
  return (
    <>
      <PageHeader
        title={appName ?? appId}
        back={{ href: "/shuffles/applications", label: "Applications" }}
        actions={<EvidenceButtons application={application} />}
      />
      {(story.outcome !== "none" || checkEnabled !== false) && <Story story={story} />}
      {checkEnabled === false && (
        <Notice tone="warning" title="The integrity check is off, so damage would go unnoticed">
          Set <code className="wrap-anywhere">celeborn.client.shuffle.integrityCheck.enabled=true</code> in every
          process of the application. Spark puts <code>spark.</code> before the key.
        </Notice>
      )}
      {incomplete > 0 && (
        <Notice tone="unknown" title={`Records are missing from ${plural(incomplete, "shuffle")}`}>
          Reads that came after them are not judged yet.
        </Notice>
      )}
      <FailureCards params={subject} />
      <Card>
        <Facts
          items={{
            Application: <Identifier value={appId} />,
            Job: jobId && <Identifier value={jobId} />,
            Cluster: cluster,
            Engine: application.engine && <span className="capitalize">{application.engine}</span>,
            Celeborn: application.celebornVersion,
            Ended: application.ended ? <span className="capitalize">{application.ended}</span> : "Not reported",
            Written: formatWritten(application),
            Verified: formatCoverage(application),
            "Last report": <Time value={application.lastSeenAt} />,
          }}
        />
      </Card>
      <Card
        title="Shuffles"
        description="Newest first. A rerun has the same Spark shuffle id as the shuffle that it repeats."
      >
        <ShuffleTable params={subject} empty={<EmptyState title="No shuffle has been reported" />} />
      </Card>
    </>
  );
}

export default function ApplicationPage(): ReactNode {
  const [{ jobId }] = useFilters({ jobId: "" });
  const query = useApi<ApplicationView>(applicationPath({ ...useRouteParams<"cluster" | "appId">(), jobId }));
  return <Loaded query={query}>{(application) => <Application application={application} />}</Loaded>;
}
