"use client";

import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, FormDialog, TextField, useApiMutation } from "@/components/ui";
import type { Thresholds } from "@/lib/routing/rules/readings";

const FIELDS: { name: keyof Thresholds; label: string; hint: string; step?: string }[] = [
  { name: "openAfter", label: "Open after", hint: "Bad readings in a row on one broker's route." },
  { name: "resolveAfter", label: "Resolve after", hint: "Good readings in a row, on every affected route." },
  { name: "minDifference", label: "Smallest difference", hint: "Segments. Smaller differences open no incident." },
  { name: "minInflation", label: "Smallest inflation", hint: "Queried ÷ needed, for queries.", step: "any" },
];

export function ThresholdsButton({ path, thresholds }: { path: string; thresholds: Thresholds }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const save = useApiMutation((body: Record<string, number>) => ({ method: "PUT", path: `${path}/thresholds`, body }));
  function submit(form: FormData): void {
    const values = Object.fromEntries(FIELDS.map(({ name }) => [name, Number(form.get(name))]));
    save.mutate(values, { onSuccess: () => setOpen(false) });
  }
  return (
    <>
      <Button icon={SlidersHorizontal} onClick={() => setOpen(true)}>
        Thresholds
      </Button>
      {isOpen && (
        <FormDialog
          title="Incident thresholds for this table"
          submitLabel="Save"
          status={save}
          onSubmit={submit}
          onClose={() => setOpen(false)}
        >
          {FIELDS.map((field) => (
            <TextField
              key={field.name}
              {...field}
              type="number"
              min={1}
              required
              defaultValue={thresholds[field.name]}
            />
          ))}
        </FormDialog>
      )}
    </>
  );
}
