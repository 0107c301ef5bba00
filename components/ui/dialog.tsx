"use client";

import { X } from "lucide-react";
import { useEffect, useId, useRef, type ReactNode } from "react";
import { Button } from "./button";
import { ErrorNotice } from "./status";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. The browser traps focus and closes it on Escape. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      onClose={onClose}
      aria-labelledby={titleId}
      className="m-auto w-lg max-w-[calc(100%-2rem)] rounded-xl border bg-surface p-5 text-left text-sm font-normal whitespace-normal text-ink shadow-xl backdrop:bg-[#0009]"
    >
      <h2 id={titleId} className="mb-4 pr-10 text-base font-semibold">
        {title}
      </h2>
      <div className="space-y-4">{children}</div>
      <div className="absolute top-4 right-3">
        <Button variant="quiet" small icon={X} aria-label="Close" onClick={onClose} />
      </div>
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  submitLabel: string;
  danger?: boolean;
  /** The mutation that `onSubmit` starts, for its progress and its error. */
  status?: { isPending: boolean; error: Error | null };
  onSubmit: (form: FormData) => void;
}

/** A dialog that asks for some fields, or with none, for confirmation. */
export function FormDialog({ submitLabel, danger, status, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit(new FormData(event.currentTarget));
        }}
      >
        {children}
        <ErrorNotice error={status?.error ?? null} />
        <div className="flex justify-end gap-2 pt-1">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={status?.isPending}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
