"use client";

import { useState, type ReactNode } from "react";
import { FormDialog, formatTime, TextField, useScope, useSetScope } from "@/components/ui";

const PRESETS = new Map([
  ["now-15m", "Last 15 minutes"],
  ["now-1h", "Last hour"],
  ["now-6h", "Last 6 hours"],
  ["now-24h", "Last 24 hours"],
  ["now-7d", "Last 7 days"],
  ["now-30d", "Last 30 days"],
  ["now-90d", "Last 90 days"],
]);
const APPLIED = "applied";
const CUSTOM = "custom";

function describeBound(bound: string): string {
  if (bound.startsWith("now")) return bound;
  return formatTime(/^\d+$/.test(bound) ? Number(bound) : bound);
}

export function RangePicker(): ReactNode {
  const { from, to } = useScope();
  const setScope = useSetScope();
  const [isEditing, setIsEditing] = useState(false);
  const isPreset = to === "now" && PRESETS.has(from);

  function applyCustom(form: FormData): void {
    setScope({ from: String(form.get("from")).trim(), to: String(form.get("to")).trim() });
    setIsEditing(false);
  }

  return (
    <>
      <select
        aria-label="Time range"
        value={isPreset ? from : APPLIED}
        onChange={({ target }) =>
          target.value === CUSTOM ? setIsEditing(true) : setScope({ from: target.value, to: "now" })
        }
        className="control min-w-0 max-sm:flex-1"
      >
        {!isPreset && (
          <option value={APPLIED}>
            {describeBound(from)} to {describeBound(to)}
          </option>
        )}
        {[...PRESETS].map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
        <option value={CUSTOM}>Custom range…</option>
      </select>
      {isEditing && (
        <FormDialog
          title="Custom time range"
          submitLabel="Apply"
          onSubmit={applyCustom}
          onClose={() => setIsEditing(false)}
        >
          <TextField label="From" name="from" defaultValue={from} required />
          <TextField
            label="To"
            name="to"
            defaultValue={to}
            required
            hint="Write times as in Grafana: now-6h, now-1d/d, 2026-03-01T09:00:00Z or epoch milliseconds."
          />
        </FormDialog>
      )}
    </>
  );
}
