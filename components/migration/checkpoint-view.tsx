"use client";

import { Pencil, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import {
  AppLink,
  Button,
  Card,
  Facts,
  FindingCard,
  formatCount,
  FormDialog,
  Identifier,
  Notice,
  PageHeader,
  Time,
  useApiMutation,
  useMe,
  useScopedHref,
} from "@/components/ui";
import type { MigrationDetail } from "@/lib/migration/store/read/detail";
import { checkpointPath } from "@/lib/shared/paths";
import { Checklist, FreshStart } from "./checklist";
import { describeEngine } from "./engine-fields";
import { HistoryCard } from "./history-card";
import { checkpointName, LastScan, LEVEL_TONES, MigrationStatus } from "./looks";
import { PlanDialog } from "./plan-dialog";
import { SourcesCard, UpgradeCard } from "./source-tables";

type Props = { detail: MigrationDetail };

function FactsCard({ detail: { cluster, facts, scannedAt, running, mode, plan, clusterEngine } }: Props): ReactNode {
  return (
    <Card title="Checkpoint">
      <Facts
        items={{
          Cluster: cluster,
          "Last scan": <LastScan at={scannedAt} />,
          Query: facts && (running ? "Running" : "Not seen running"),
          Mode: mode,
          Engine: describeEngine(plan?.engine ?? clusterEngine),
          "Plan declared": plan ? <Time value={plan.time} /> : "No",
          "Newest batch": facts && `${formatCount(facts.latestOffsetBatch)}${facts.pendingBatch ? ", open" : ""}`,
          "Newest commit": facts && formatCount(facts.latestCommitBatch),
          State: facts && (facts.stateful ? "Stateful" : "Stateless"),
          Watermark: facts?.batchWatermarkMs ? <Time value={facts.batchWatermarkMs} /> : null,
          "Query id": facts?.queryId && <Identifier value={facts.queryId} />,
        }}
      />
    </Card>
  );
}

function SharedId({ detail: { sharesQueryIdWith } }: Props): ReactNode {
  if (sharesQueryIdWith.length === 0) return null;
  return (
    <Notice tone="warning" title="Another location has the same query id">
      One is a copy. If both run, a sink that skips repeated batches by query id can drop data.
      {sharesQueryIdWith.map(({ id, cluster, location }) => (
        <AppLink key={id} href={checkpointPath({ cluster, id })} className="link block wrap-anywhere">
          {location} in {cluster}
        </AppLink>
      ))}
    </Notice>
  );
}

function RemoveDialog({ detail: { cluster, id }, onClose }: Props & { onClose: () => void }): ReactNode {
  const router = useRouter();
  const fleetHref = useScopedHref()("/migrations");
  const remove = useApiMutation(() => ({ method: "DELETE", path: checkpointPath({ cluster, id }) }));
  const submit = (): void => remove.mutate(undefined, { onSuccess: () => router.push(fleetHref) });
  return (
    <FormDialog
      danger
      title="Remove this checkpoint?"
      submitLabel="Remove"
      status={remove}
      onClose={onClose}
      onSubmit={submit}
    >
      <p>
        This deletes its scans, plans, history and the record of its upgrade from shufflewatch. Its files are not
        touched, and a new scan adds it again.
      </p>
    </FormDialog>
  );
}

export function CheckpointView({ detail }: Props): ReactNode {
  const [dialog, setDialog] = useState<"plan" | "remove" | null>(null);
  const { canRespond, isAdmin } = useMe();
  const close = (): void => setDialog(null);
  const { status, plan, explanations, blockers } = detail;
  return (
    <>
      <PageHeader
        title={checkpointName(detail)}
        badge={<MigrationStatus {...detail} />}
        description={<Identifier value={detail.location} />}
        back={{ href: "/migrations", label: "Migrations" }}
        actions={
          canRespond && (
            <>
              {isAdmin && (
                <Button variant="quiet" icon={Trash2} onClick={() => setDialog("remove")}>
                  Remove
                </Button>
              )}
              <Button variant={plan ? "secondary" : "primary"} icon={Pencil} onClick={() => setDialog("plan")}>
                {plan ? "Edit plan" : "Declare plan"}
              </Button>
            </>
          )
        }
      />
      {explanations.map(({ code, level, title, detail: where, remedy }, index) => (
        <FindingCard
          key={index}
          tone={LEVEL_TONES[level]}
          title={title}
          where={where && <span className="wrap-anywhere">{where}</span>}
          advice={remedy}
          runbook={{ area: "migration", code }}
        />
      ))}
      <SharedId detail={detail} />
      {status === "v1_unassessed" && !plan && (
        <Notice tone="unknown" title="Not assessed">
          A V1 checkpoint holds no source names, settings or Spark version. Declare the next start to see what it would
          do.
        </Notice>
      )}
      <UpgradeCard detail={detail} />
      {plan && status.startsWith("v1_") && <Checklist detail={detail} />}
      <SourcesCard detail={detail} />
      {blockers.includes("ENGINE_CANNOT_UPGRADE") && <FreshStart detail={detail} />}
      <FactsCard detail={detail} />
      <HistoryCard history={detail.history} />
      {dialog === "plan" && <PlanDialog detail={detail} onClose={close} />}
      {dialog === "remove" && <RemoveDialog detail={detail} onClose={close} />}
    </>
  );
}
