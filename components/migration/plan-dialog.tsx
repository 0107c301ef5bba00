"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Checkbox, FormDialog, TextField, useApiMutation } from "@/components/ui";
import type { MigrationDetail } from "@/lib/migration/store/read/detail";
import { FORMAT_VERSION, isOn, NAMING_FLAG, requestsV2, UPGRADE_FLAG } from "@/lib/shared/spark-settings";
import { describeEngine, EngineFields, readEngine } from "./engine-fields";

interface Line {
  name: string;
  path: string;
}

const SWITCHES = [
  { key: FORMAT_VERSION, label: "V2 is requested", on: "2", off: "1" },
  { key: UPGRADE_FLAG, label: "The upgrade flag is on", on: "true", off: "false" },
  { key: NAMING_FLAG, label: "The naming flag is on", on: "true", off: "false" },
];

function startingLines({ plan, planLines }: MigrationDetail): Line[] {
  if (!plan) return planLines.map(({ suggestedName }) => ({ name: suggestedName, path: "" }));
  return plan.sourceNames.map((name, line) => ({ name: name ?? "", path: plan.sourcePaths?.[line] ?? "" }));
}

export function PlanDialog({ detail, onClose }: { detail: MigrationDetail; onClose: () => void }): ReactNode {
  const { cluster, location, plan, planLines, clusterEngine } = detail;
  const [lines, setLines] = useState(() => startingLines(detail));
  const declare = useApiMutation((body: object) => ({ path: "/migrations/plans", body }));
  const edit = (at: number, change: Partial<Line>): void => setLines(lines.with(at, { ...lines[at], ...change }));

  function submit(form: FormData): void {
    const body = {
      cluster,
      location,
      engine: readEngine(form),
      sourceNames: lines.map(({ name }) => name.trim() || null),
      sourcePaths: lines.some(({ path }) => path.trim()) ? lines.map(({ path }) => path.trim() || null) : undefined,
      config: Object.fromEntries(SWITCHES.map(({ key, on, off }) => [key, form.has(key) ? on : off])),
    };
    declare.mutate(body, { onSuccess: onClose });
  }

  return (
    <FormDialog
      title="Declare the next start"
      submitLabel="Save plan"
      status={declare}
      onClose={onClose}
      onSubmit={submit}
    >
      <p className="text-muted">
        List the sources in the order in which your code uses them, left to right. Suggested names follow the
        checkpoint, so check them against the code. Leave a name empty for an unnamed source.
      </p>
      {lines.map(({ name, path }, at) => (
        <div key={at} className="flex items-start gap-2">
          <div className="grid min-w-0 grow gap-2 sm:auto-cols-fr sm:grid-flow-col">
            <TextField
              label={`Name of source ${at}`}
              hint={
                planLines[at]?.reads && (
                  <span className="wrap-anywhere">
                    Line {at} read {planLines[at].reads}
                  </span>
                )
              }
              value={name}
              onChange={(event) => edit(at, { name: event.target.value })}
            />
            {(path !== "" || planLines[at]?.kind === "file") && (
              <TextField
                label={`Path of source ${at}`}
                hint="Optional; checks the order"
                value={path}
                onChange={(event) => edit(at, { path: event.target.value })}
              />
            )}
          </div>
          <div className="pt-7">
            <Button
              small
              variant="quiet"
              icon={X}
              aria-label={`Remove source ${at}`}
              onClick={() => setLines(lines.toSpliced(at, 1))}
            />
          </div>
        </div>
      ))}
      <Button small icon={Plus} onClick={() => setLines([...lines, { name: "", path: "" }])}>
        Add a source
      </Button>
      <EngineFields engine={plan?.engine} inherited={`The cluster's: ${describeEngine(clusterEngine)}`} />
      <fieldset className="space-y-2">
        <legend className="mb-1.5 font-medium">Settings in the job</legend>
        {SWITCHES.map(({ key, label, on }) => (
          <Checkbox
            key={key}
            name={key}
            defaultChecked={key === FORMAT_VERSION ? requestsV2(plan?.config ?? {}) : isOn(plan?.config[key])}
            label={
              <span className="min-w-0">
                {label}
                <code className="block text-xs wrap-anywhere text-muted">
                  {key}={on}
                </code>
              </span>
            }
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}
