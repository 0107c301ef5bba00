import type { ReactNode } from "react";
import { AppLink, Card, Facts, formatCount, Identifier, Notice, plural, Time } from "@/components/ui";
import { shufflePath } from "@/lib/shared/paths";
import type { ShuffleDetail } from "@/lib/shuffle/store/read/shuffles";
import { formatCoverage, formatWritten, STATUS_LOOKS } from "./looks";
import { RunbookLink } from "./runbook-link";

export function ShuffleNotices({ shuffle }: { shuffle: ShuffleDetail }): ReactNode {
  const { status, missingRecords, waiting, neverRead, logLines, mappersReported, reads } = shuffle;
  return (
    <>
      {(missingRecords > 0 || waiting > 0) && (
        <Notice
          tone="unknown"
          title={
            missingRecords > 0 ? `${plural(missingRecords, "record")} did not arrive` : "Some mappers have not reported"
          }
        >
          Verdicts wait for what is missing, which says nothing about the data. <RunbookLink code="INCOMPLETE" />
        </Notice>
      )}
      {status === "unchecked" && (
        <Notice tone="unknown" title="The integrity check is off">
          Nothing was compared, so damage would go unnoticed. <RunbookLink code="CHECK_OFF" />
        </Notice>
      )}
      {status === "unverified" && !shuffle.expired && mappersReported + reads > 0 && (
        <Notice tone="unknown" title="Not all of its data has been written and read yet">
          No read has failed. The shuffle is verified once every mapper has reported and matching reads cover all that
          they wrote.
        </Notice>
      )}
      {logLines > 0 && mappersReported + reads === 0 && (
        <Notice tone="info" title="Known from logs only">
          Logs hold no mapper&apos;s totals and leave out unfinished reads. With the JVM agent, shufflewatch can verify
          a shuffle and name the mappers behind a mismatch.
        </Notice>
      )}
      {neverRead > 0 && (
        <Notice tone="unknown" title={`The shuffle expired with unread bytes in ${plural(neverRead, "partition")}`}>
          That is normal after a LIMIT, a cancelled job or a stage rerun. Otherwise rows may be missing.{" "}
          <RunbookLink code="NEVER_READ" />
        </Notice>
      )}
      {shuffle.isEvidenceRemoved && (
        <Notice tone="info">Retention has removed the mappers&apos; arrays. The verdicts and totals stay.</Notice>
      )}
    </>
  );
}

export function ShuffleFacts({ shuffle }: { shuffle: ShuffleDetail }): ReactNode {
  const runs = shuffle.otherRuns.map((run) => (
    <AppLink key={run.shuffleId} href={shufflePath(run)} className="link block">
      Shuffle {run.shuffleId}: {STATUS_LOOKS[run.status].label.toLowerCase()}
    </AppLink>
  ));
  return (
    <Card>
      <Facts
        items={{
          Application: <Identifier value={shuffle.appId} />,
          Job: shuffle.jobId && <Identifier value={shuffle.jobId} />,
          Cluster: shuffle.cluster,
          "Spark's shuffle id": shuffle.appShuffleId,
          "Other runs of it": runs.length > 0 ? runs : null,
          "Mappers reported": `${formatCount(shuffle.mappersReported)} of ${formatCount(shuffle.numMappers)}`,
          Reads: formatCount(shuffle.reads),
          Written: formatWritten(shuffle),
          Verified: formatCoverage(shuffle),
          "First report": <Time value={shuffle.firstSeenAt} />,
          "Last report": <Time value={shuffle.lastSeenAt} />,
        }}
      />
    </Card>
  );
}
