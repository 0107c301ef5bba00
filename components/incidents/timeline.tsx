"use client";

import clsx from "clsx";
import {
  ArrowUpDown,
  BellOff,
  BellRing,
  CircleCheck,
  CircleMinus,
  CirclePlus,
  type LucideIcon,
  MailCheck,
  MailX,
  MessageSquare,
  RotateCcw,
  Undo2,
  UserCheck,
} from "lucide-react";
import type { ReactNode } from "react";
import { Card, Loaded, Pager, Time, useApiList } from "@/components/ui";
import { encodePath } from "@/lib/shared/paths";
import type { TimelinePage } from "./types";

type Entry = TimelinePage["items"][number];

const ICONS: Record<Entry["kind"], LucideIcon> = {
  opened: BellRing,
  regressed: RotateCcw,
  firing: CirclePlus,
  cleared: CircleMinus,
  severity: ArrowUpDown,
  acknowledged: UserCheck,
  muted: BellOff,
  reopened: Undo2,
  resolved: CircleCheck,
  note: MessageSquare,
  delivered: MailCheck,
  undelivered: MailX,
};

function TimelineEntry({ entry: { kind, text, actor, at } }: { entry: Entry }): ReactNode {
  const Icon = ICONS[kind];
  return (
    <li className="group flex gap-3">
      <div className="flex flex-col items-center">
        <span
          className={clsx(
            "grid size-7 place-items-center rounded-full",
            kind === "undelivered" ? "bg-broken-soft text-broken" : "bg-subtle text-muted",
          )}
        >
          <Icon aria-hidden className="size-3.5" />
        </span>
        <span className="w-px grow bg-line group-last:hidden" />
      </div>
      <div className="min-w-0 pt-1 pb-4 group-last:pb-0">
        <p
          className={clsx(
            "wrap-anywhere whitespace-pre-wrap",
            kind === "note" && "-mt-1 rounded-lg bg-accent-soft px-3 py-1.5",
          )}
        >
          {text}
        </p>
        <p className="mt-0.5 text-xs text-muted">
          {actor && `${actor} · `}
          <Time value={at} />
        </p>
      </div>
    </li>
  );
}

export function Timeline({ id }: { id: string }): ReactNode {
  const list = useApiList<TimelinePage>(encodePath`/incidents/${id}/timeline`);
  return (
    <Card title="Timeline" description="What changed, who did it, and who was told">
      <Loaded query={list.query}>
        {({ items }) => (
          <ol aria-label="Timeline">
            {items.map((entry, index) => (
              <TimelineEntry key={index} entry={entry} />
            ))}
          </ol>
        )}
      </Loaded>
      <Pager list={list} />
    </Card>
  );
}
