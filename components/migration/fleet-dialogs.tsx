"use client";

import { type ReactNode, useState } from "react";
import { FormDialog, Notice, plural, SelectField, TextField, useApiMutation } from "@/components/ui";
import type { ImportResult } from "@/lib/migration/store/declare";
import type { FleetSummary } from "@/lib/migration/store/read/fleet";
import { describeEngine, EngineFields, readEngine } from "./engine-fields";

const REJECTIONS_SHOWN = 10;

interface FleetDialogProps {
  clusters: FleetSummary["clusters"];
  onClose: () => void;
}

export function EngineDialog({ clusters, onClose }: FleetDialogProps): ReactNode {
  const [cluster, setCluster] = useState(clusters[0].cluster);
  const declare = useApiMutation((body: object) => ({ path: "/migrations/engine", body }));
  return (
    <FormDialog
      title="Declare a cluster's engine"
      submitLabel="Save engine"
      status={declare}
      onClose={onClose}
      onSubmit={(form) => declare.mutate({ cluster, engine: readEngine(form) }, { onSuccess: onClose })}
    >
      <SelectField
        label="Cluster"
        hint="Applies to every checkpoint in it whose plan names no engine."
        value={cluster}
        onChange={(event) => setCluster(event.target.value)}
        options={clusters.map((item) => ({
          value: item.cluster,
          label: `${item.cluster}: ${describeEngine(item.engine)}`,
        }))}
      />
      <EngineFields key={cluster} engine={clusters.find((item) => item.cluster === cluster)?.engine} />
    </FormDialog>
  );
}

function ImportOutcome({ result: { imported, blank, rejected } }: { result: ImportResult }): ReactNode {
  return (
    <div role="status">
      <Notice
        tone={rejected.length > 0 || imported === 0 ? "warning" : "fine"}
        title={`Imported ${plural(imported, "plan")}`}
      >
        {blank > 0 && <p>Skipped {plural(blank, "row")} with no source names.</p>}
        {rejected.slice(0, REJECTIONS_SHOWN).map(({ where, detail }) => (
          <p key={where} className="wrap-anywhere">
            {where}: {detail}
          </p>
        ))}
        {rejected.length > REJECTIONS_SHOWN && (
          <p>{plural(rejected.length - REJECTIONS_SHOWN, "more was", "more were")} rejected.</p>
        )}
      </Notice>
    </div>
  );
}

export function ImportDialog({ clusters, onClose }: FleetDialogProps): ReactNode {
  const upload = useApiMutation<FormData, ImportResult>((form) => ({
    path: "/migrations/plans",
    params: { cluster: String(form.get("cluster")) },
    body: form.get("file"),
  }));
  return (
    <FormDialog title="Import plans" submitLabel="Import" status={upload} onClose={onClose} onSubmit={upload.mutate}>
      <p className="text-muted">
        Export the list as CSV, fill in <code>source_names</code> and the three settings, and import it here. JSON and
        NDJSON work too.
      </p>
      <TextField
        required
        type="file"
        name="file"
        label="File"
        className="block w-full file:mr-3 file:rounded-md file:border file:border-line-strong file:px-3 file:py-1.5 file:font-medium"
      />
      <TextField
        required
        name="cluster"
        label="Cluster"
        hint="For plans that name none."
        defaultValue={clusters.length === 1 ? clusters[0].cluster : "default"}
      />
      {upload.data && <ImportOutcome result={upload.data} />}
    </FormDialog>
  );
}
