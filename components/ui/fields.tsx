"use client";

import clsx from "clsx";
import { useId, type ComponentProps, type ReactNode } from "react";
import type { Option } from "./filters";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

type ControlIds = { id: string; "aria-describedby": string | undefined };

function Field({ label, hint, control }: Labelled & { control: (ids: ControlIds) => ReactNode }): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="min-w-0 space-y-1.5">
      <label htmlFor={id} className="block font-medium">
        {label}
      </label>
      {control({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, ...input }: Labelled & ComponentProps<"input">): ReactNode {
  return (
    <Field label={label} hint={hint} control={(ids) => <input className="control w-full" {...ids} {...input} />} />
  );
}

type TextAreaProps = Labelled & ComponentProps<"textarea"> & { mono?: boolean };

export function TextArea({ label, hint, mono, ...area }: TextAreaProps): ReactNode {
  const look = clsx("control block w-full py-2", mono && "font-mono");
  return (
    <Field
      label={label}
      hint={hint}
      control={(ids) => <textarea rows={4} spellCheck={!mono} className={look} {...ids} {...area} />}
    />
  );
}

type SelectFieldProps = Labelled & ComponentProps<"select"> & { options: Option[] };

export function SelectField({ label, hint, options, ...select }: SelectFieldProps): ReactNode {
  const choices = options.map((option) => (
    <option key={option.value} value={option.value}>
      {option.label}
    </option>
  ));
  return (
    <Field
      label={label}
      hint={hint}
      control={(ids) => (
        <select className="control w-full" {...ids} {...select}>
          {choices}
        </select>
      )}
    />
  );
}

export function Checkbox({ label, ...input }: { label: ReactNode } & ComponentProps<"input">): ReactNode {
  return (
    <label className="flex min-h-6 items-center gap-2">
      <input type="checkbox" className="size-4 shrink-0" {...input} />
      {label}
    </label>
  );
}
