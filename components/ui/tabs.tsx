"use client";

import { useQueryState } from "nuqs";
import { useId, type KeyboardEvent, type ReactNode } from "react";

interface TabsProps {
  label: string;
  param?: string;
  /** The first is the default. Only the open tab's content is mounted, so only it fetches. */
  tabs: { value: string; label: ReactNode; content: ReactNode }[];
}

const STEPS: Record<string, number | undefined> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs({ label, param = "tab", tabs }: TabsProps): ReactNode {
  const id = useId();
  const [value, setValue] = useQueryState(param, { defaultValue: tabs[0].value });
  const open = tabs.find((tab) => tab.value === value) ?? tabs[0];

  function moveWithArrows({ key }: KeyboardEvent): void {
    const step = STEPS[key];
    if (!step) return;
    const target = tabs[(tabs.indexOf(open) + step + tabs.length) % tabs.length];
    void setValue(target.value);
    document.getElementById(id + target.value)?.focus();
  }

  return (
    <div className="space-y-4">
      <div role="tablist" aria-label={label} onKeyDown={moveWithArrows} className="flex overflow-x-auto border-b">
        {tabs.map((tab) => (
          <button
            key={tab.value}
            id={id + tab.value}
            type="button"
            role="tab"
            aria-selected={tab === open}
            tabIndex={tab === open ? 0 : -1}
            onClick={() => void setValue(tab.value)}
            className="border-b-2 border-transparent px-3 py-2 font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {tab.label}
          </button>
        ))}
      </div>
      <div key={open.value} role="tabpanel" aria-labelledby={id + open.value} className="space-y-4">
        {open.content}
      </div>
    </div>
  );
}
