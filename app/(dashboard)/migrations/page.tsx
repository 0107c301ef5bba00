"use client";

import { Cpu, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CheckpointList } from "@/components/migration/checkpoint-list";
import { BlockersChart, ProgressChart } from "@/components/migration/fleet-charts";
import { EngineDialog, ImportDialog } from "@/components/migration/fleet-dialogs";
import { MigrationStatusChart } from "@/components/migration/status-chart";
import { Button, Card, EmptyState, Loaded, PageHeader, useApi, useMe, useScope } from "@/components/ui";
import type { FleetSummary } from "@/lib/migration/store/read/fleet";

const EXAMPLE = {
  type: "migration.checkpoint",
  location: "s3a://lake/checkpoints/orders",
  files: {
    metadata: '{"id":"0b9f6c1e-7d42-4a55-9c1d-3e8a2f6b5d70"}',
    "offsets/0": 'v1\n{}\n{"orders":{"0":5207}}',
    "commits/0": "v1\n{}",
  },
};

export default function MigrationsPage(): ReactNode {
  const { cluster } = useScope();
  const { canRespond } = useMe();
  const summary = useApi<FleetSummary>("/migrations/summary", { cluster });
  const clusters = summary.data?.clusters ?? [];
  const [dialog, setDialog] = useState<"engine" | "import" | null>(null);
  const close = (): void => setDialog(null);
  return (
    <>
      <PageHeader
        title="Migrations"
        description="Spark checkpoints on their way from offset log V1 to V2."
        actions={
          canRespond && (
            <>
              <Button icon={Cpu} disabled={clusters.length === 0} onClick={() => setDialog("engine")}>
                Declare engine
              </Button>
              <Button icon={Upload} onClick={() => setDialog("import")}>
                Import plans
              </Button>
            </>
          )
        }
      />
      <Loaded query={summary}>
        {({ statuses, blockers }) =>
          statuses.length === 0 ? (
            <Card>
              <EmptyState
                title="No checkpoints yet"
                records={[{ ...EXAMPLE, cluster: cluster?.startsWith("demo:") ? undefined : cluster }]}
              >
                Run <code>shufflewatch collect checkpoints URI</code> on the folder that holds them.
              </EmptyState>
            </Card>
          ) : (
            <>
              <div className="grid gap-4 lg:grid-cols-2">
                <MigrationStatusChart />
                <BlockersChart blockers={blockers} />
              </div>
              <ProgressChart />
              <CheckpointList />
            </>
          )
        }
      </Loaded>
      {dialog === "engine" && <EngineDialog clusters={clusters} onClose={close} />}
      {dialog === "import" && <ImportDialog clusters={clusters} onClose={close} />}
    </>
  );
}
