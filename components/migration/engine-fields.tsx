import type { ReactNode } from "react";
import { type Option, SelectField, TextField } from "@/components/ui";
import type { Engine } from "@/lib/migration/rules/plan";

const KINDS: Option[] = [
  { value: "stock", label: "Stock Spark, which cannot upgrade" },
  { value: "upgrade", label: "A build that carries SPARK-55795" },
];

export function describeEngine(engine: Engine | null | undefined): string {
  if (!engine) return "Not declared";
  return `${engine.canUpgrade ? "Can upgrade" : "Stock Spark"}${engine.version ? ` (${engine.version})` : ""}`;
}

export function readEngine(form: FormData): Engine | undefined {
  const kind = form.get("engine");
  if (!kind) return undefined;
  return { canUpgrade: kind === "upgrade", version: String(form.get("version")).trim() || undefined };
}

interface EngineFieldsProps {
  engine: Engine | null | undefined;
  /** Offers leaving the engine out, under this label. */
  inherited?: string;
}

export function EngineFields({ engine, inherited }: EngineFieldsProps): ReactNode {
  return (
    <>
      <SelectField
        name="engine"
        label="Engine"
        hint="No Spark release upgrades a checkpoint. Only a patched build does."
        options={inherited ? [{ value: "", label: inherited }, ...KINDS] : KINDS}
        defaultValue={engine ? (engine.canUpgrade ? "upgrade" : "stock") : undefined}
      />
      <TextField name="version" label="Spark version (optional)" defaultValue={engine?.version ?? ""} maxLength={100} />
    </>
  );
}
