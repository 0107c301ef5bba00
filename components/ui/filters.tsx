"use client";

import { Search } from "lucide-react";
import { parseAsString, useQueryState, useQueryStates } from "nuqs";
import { type ReactNode, useEffect, useState } from "react";
import type { Look } from "./tone";

const TYPING_PAUSE_MS = 250;

export interface Option {
  value: string;
  label: string;
}

/** A page's filters, kept in the URL. Give each one's default, "" for none; the values suit `useApi` as they are. */
export function useFilters<Name extends string>(
  defaults: Record<Name, string>,
): [Record<Name, string>, (change: Partial<Record<Name, string | null>>) => void] {
  const parsers = Object.fromEntries(
    Object.entries<string>(defaults).map(([name, value]) => [name, parseAsString.withDefault(value)]),
  );
  const [values, setValues] = useQueryStates(parsers);
  return [values as Record<Name, string>, (change) => void setValues(change)];
}

export function FilterBar({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap items-center gap-2">{children}</div>;
}

/** Writes what is typed to the URL parameter `param`, once typing pauses. */
export function SearchBox({ param = "q", label }: { param?: string; label: string }): ReactNode {
  const [applied, apply] = useQueryState(param, { defaultValue: "" });
  const [draft, setDraft] = useState<string | null>(null);
  useEffect(() => {
    if (draft === null || draft.trim() === applied) return;
    const timer = setTimeout(() => void apply(draft.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft, applied, apply]);
  function finishTyping(): void {
    if (draft !== null) void apply(draft.trim());
    setDraft(null);
  }
  return (
    <div className="relative grow basis-56 sm:max-w-sm">
      <Search aria-hidden className="pointer-events-none absolute top-2.5 left-2.5 size-4 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={draft ?? applied}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={finishTyping}
        className="control w-full pl-8"
      />
    </div>
  );
}

interface FilterSelectProps {
  param: string;
  label: string;
  /** The first is the default; give it the value "" for "all". */
  options: Option[];
}

export function FilterSelect({ param, label, options }: FilterSelectProps): ReactNode {
  const [value, setValue] = useQueryState(param, { defaultValue: options[0].value });
  // A link may name a value that is not on offer; the control must still show what is applied.
  const shown = options.some((option) => option.value === value) ? options : [...options, { value, label: value }];
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => void setValue(event.target.value)}
      className="control max-sm:min-w-0 max-sm:grow max-sm:basis-2/5"
    >
      {shown.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

/** A filter's choices, led by the one that filters nothing. */
export function optionsOf(all: string, looks: Record<string, Look>): { value: string; label: string }[] {
  return [{ value: "", label: all }, ...Object.entries(looks).map(([value, { label }]) => ({ value, label }))];
}
