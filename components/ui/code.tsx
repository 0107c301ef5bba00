"use client";

import copyToClipboard from "copy-to-clipboard";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";

const CONFIRMATION_MS = 1500;

function CopyButton({ text, label = "Copy" }: { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    setCopied(await copyToClipboard(text));
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }
  const Icon = copied ? Check : Copy;
  return (
    <button
      type="button"
      onClick={copy}
      aria-label={copied ? "Copied" : label}
      title={label}
      className="inline-grid size-6 shrink-0 place-items-center rounded align-middle text-muted hover:bg-line hover:text-ink"
    >
      <Icon aria-hidden className="size-3.5" />
    </button>
  );
}

/** An identifier that copies in one click. */
export function Identifier({ value }: { value: string }): ReactNode {
  return (
    <span className="inline-flex max-w-full items-center gap-0.5">
      <code className="min-w-0 wrap-anywhere">{value}</code>
      <CopyButton text={value} label={`Copy ${value}`} />
    </span>
  );
}

export function CodeBlock({ code, label }: { code: string; label?: string }): ReactNode {
  return (
    <div className="min-w-0 text-left">
      {label && <p className="mb-1.5 text-xs font-medium text-muted">{label}</p>}
      <div className="relative rounded-lg border bg-subtle">
        <pre
          tabIndex={0}
          className="max-h-96 overflow-y-auto p-3 pr-10 text-xs leading-relaxed wrap-anywhere whitespace-pre-wrap text-ink"
        >
          {code}
        </pre>
        <div className="absolute top-2 right-2">
          <CopyButton text={code} label={label ? `Copy: ${label}` : "Copy"} />
        </div>
      </div>
    </div>
  );
}
