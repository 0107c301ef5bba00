import type { ReactNode } from "react";
import { Card, EmptyState, Facts, Identifier, Notice, PageHeader, plural, Time } from "@/components/ui";
import type { ApplicationView } from "@/lib/shuffle/views/application";
import { FailureCards } from "./failure-cards";
import { formatCoverage, formatWritten, isAllVerified } from "./looks";
import { ShuffleTable } from "./shuffle-table";
import { EvidenceButtons, Story } from "./story";

export function ApplicationOverview({ application }: { application: ApplicationView }): ReactNode {
  const { cluster, appId, jobId, appName, story, checkEnabled, incomplete } = application;
  const subject = { cluster, appId, jobId };
  return (
    <>
      <PageHeader
        title={appName ?? appId}
        back={{ href: "/shuffles/applications", label: "Applications" }}
        actions={<EvidenceButtons application={application} />}
      />
      {isAllVerified(application) ? (
        <Notice tone="fine" title="Verified">
          Matching reads cover every byte that its mappers have reported.
        </Notice>
      ) : (
        (story.outcome !== "none" || checkEnabled !== false) && <Story story={story} />
      )}
      {checkEnabled === false && (
        <Notice tone="unknown" title="The integrity check is off, so damage would go unnoticed">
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
