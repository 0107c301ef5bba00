import type { ReactNode } from "react";
import { Card, CellNote, type Column, DataTable, formatCount, Notice, StatusBadge, type Tone } from "@/components/ui";
import type { Verification } from "@/lib/migration/rules/judge";
import type { Source } from "@/lib/migration/rules/sources";
import type { Carried, FindingCode } from "@/lib/migration/rules/verification";
import type { MigrationDetail } from "@/lib/migration/store/read/detail";
import { VERIFICATION } from "@/lib/shared/migration-wording";
import { Offset } from "./looks";

const KIND_LABELS = { file: "Files", kafka: "Kafka", delta: "Delta", rate: "Rate", counter: "Counter", other: "Other" };

const RESULTS: Partial<Record<FindingCode, string>> = {
  OFFSETS_SWAPPED: "Swapped",
  OFFSET_LOST: "Lost",
  OFFSET_REWOUND: "Moved back",
  OFFSET_ADVANCED: "Skipped ahead",
  OFFSET_CHANGED: "Changed",
  SOURCE_LOG_NOT_MIGRATED: "Log left behind",
};

const VERIFICATION_LOOKS: Record<Verification, { tone: Tone; title: string }> = {
  verified: { tone: "fine", title: "Verified" },
  failed: { tone: "broken", title: "Failed" },
  pending: { tone: "info", title: "Pending" },
  unverifiable: { tone: "unknown", title: "Cannot be verified" },
  not_applicable: { tone: "info", title: "Never upgraded" },
};

function plannedKey({ plan, preview }: MigrationDetail, line: string): ReactNode {
  const name = plan?.sourceNames[Number(line)];
  if (name === undefined) return <span className="text-muted">Not declared</span>;
  return (
    <>
      <code className="wrap-anywhere">{name ?? line}</code>
      {preview?.sourceDirCopies[line] && (
        <CellNote>
          Copies sources/{line} to sources/{name}
        </CellNote>
      )}
    </>
  );
}

export function SourcesCard({ detail }: { detail: MigrationDetail }): ReactNode {
  const { sources, sourcesOf, preview, plan } = detail;
  if (!sourcesOf) return null;
  const isV1 = sourcesOf.version === 1;
  const columns: Column<Source>[] = [
    {
      header: isV1 ? "V1 line" : "V2 key",
      cell: ({ key }) => <span className="font-medium">{isV1 ? `Line ${key}` : key}</span>,
    },
    ...(isV1 && plan ? [{ header: "V2 key", cell: ({ key }: Source) => plannedKey(detail, key) }] : []),
    {
      header: "Source",
      cell: ({ kind, reads }) => (
        <>
          {kind ? KIND_LABELS[kind] : "Unknown"}
          {reads && <CellNote>{reads}</CellNote>}
        </>
      ),
    },
    { header: "Offset", cell: ({ offset }) => <Offset value={offset} /> },
  ];
  return (
    <Card
      title={preview ? `Preview of upgrade batch ${formatCount(preview.upgradeBatch)}` : "Sources"}
      description={`Offsets of batch ${formatCount(sourcesOf.batch)}${preview ? ", which the upgrade should carry over unchanged" : ""}`}
    >
      <DataTable
        label={preview ? "Upgrade preview" : "Sources"}
        columns={columns}
        rows={sources}
        rowKey={({ key }) => key}
      />
    </Card>
  );
}

function carriedColumns(areKeysKnown: boolean): Column<Carried>[] {
  const result = ({ findings }: Carried): ReactNode =>
    findings.length === 0 ? (
      <StatusBadge tone={areKeysKnown ? "fine" : "unknown"}>{areKeysKnown ? "Kept" : "Paired by offset"}</StatusBadge>
    ) : (
      findings.map((code) => (
        <StatusBadge key={code} tone="broken">
          {RESULTS[code]}
        </StatusBadge>
      ))
    );
  return [
    { header: "V1 line", cell: ({ line }) => <span className="font-medium whitespace-nowrap">Line {line}</span> },
    { header: "V2 key", cell: ({ key }) => (key === null ? "Unknown" : <code>{key}</code>) },
    { header: "Result", cell: result },
    { header: "Before", cell: ({ before }) => <Offset value={before} /> },
    { header: "After", cell: ({ after }) => <Offset value={after} /> },
  ];
}

export function UpgradeCard({ detail: { verification, upgrade, gaps } }: { detail: MigrationDetail }): ReactNode {
  if (!verification && !upgrade) return null;
  return (
    <Card
      title="The upgrade"
      description={
        upgrade && `V1 batch ${formatCount(upgrade.batch - 1)} beside upgrade batch ${formatCount(upgrade.batch)}`
      }
    >
      {verification && <Notice {...VERIFICATION_LOOKS[verification]}>{VERIFICATION[verification]}</Notice>}
      {verification === "verified" &&
        (upgrade?.proven ? (
          <Notice tone="fine" title="Proven">
            A later batch has committed, so the query runs on the new log.
          </Notice>
        ) : (
          <Notice tone="unknown" title="Not proven yet">
            No later batch has committed. Keep your backup until one has.
          </Notice>
        ))}
      {upgrade && (
        <DataTable
          label="Offsets across the upgrade"
          columns={carriedColumns(!gaps.includes("NAMES_UNDECLARED"))}
          rows={upgrade.sources}
          rowKey={({ line }) => line}
        />
      )}
    </Card>
  );
}
