"use client";

import clsx from "clsx";
import { Check, Ellipsis, FileText, type LucideIcon, Minus, TriangleAlert, X, ZoomOut } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { Button, Card, EmptyState, formatCount, Loaded, type Tone, useApi, useFilters } from "@/components/ui";
import type { PartitionState } from "@/lib/shuffle/rules/partition-flags";
import type { PartitionMap } from "@/lib/shuffle/views/partition-map";

export const PARTITION_LOOKS: Record<PartitionState, { label: string; tone: Tone; tile: string; icon?: LucideIcon }> = {
  mismatched: { label: "Damaged", tone: "broken", tile: "bg-broken text-on-solid", icon: X },
  failed: { label: "Failed read", tone: "warning", tile: "bg-warning text-on-solid", icon: TriangleAlert },
  pending: { label: "Pending", tone: "info", tile: "bg-accent-soft text-accent", icon: Ellipsis },
  unread: { label: "Unread", tone: "unknown", tile: "bg-line text-unknown", icon: Minus },
  logged: { label: "Matched in a log", tone: "info", tile: "bg-fine-soft text-fine", icon: FileText },
  verified: { label: "Verified", tone: "fine", tile: "bg-fine-soft text-fine", icon: Check },
  empty: { label: "No data known", tone: "unknown", tile: "border border-dashed border-line-strong" },
};

const TILE = "grid shrink-0 place-items-center rounded";

function TileIcon({ state }: { state: PartitionState }): ReactNode {
  const Icon = PARTITION_LOOKS[state].icon;
  return Icon && <Icon aria-hidden className="size-3.5" />;
}

/** The map is one tab stop, and the arrow keys move within it. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const tiles = [...event.currentTarget.children] as HTMLElement[];
  const perRow = tiles.filter((tile) => tile.offsetTop === tiles[0].offsetTop).length;
  const steps: Record<string, number | undefined> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -perRow,
    ArrowDown: perRow,
  };
  const step = steps[event.key];
  if (!step) return;
  event.preventDefault();
  tiles[tiles.indexOf(event.target as HTMLElement) + step]?.focus();
}

type TilesProps = { map: PartitionMap; selected: number | null; onChoose: (first: number, end: number) => void };

function Tiles({ map: { tiles, first, end, perTile }, selected, onChoose }: TilesProps): ReactNode {
  return (
    <div role="group" aria-label="Partition map" onKeyDown={moveFocus} className="flex flex-wrap gap-1">
      {tiles.map((state, index) => {
        const from = first + index * perTile;
        const to = Math.min(from + perTile, end);
        const name = `${to - from > 1 ? `Partitions ${from} to ${to - 1}` : `Partition ${from}`}: ${PARTITION_LOOKS[state].label}`;
        const isSelected = selected !== null && selected >= from && selected < to;
        return (
          <button
            key={from}
            type="button"
            title={name}
            aria-label={name}
            aria-pressed={isSelected}
            tabIndex={index === 0 ? 0 : -1}
            onClick={() => onChoose(from, to)}
            className={clsx(TILE, PARTITION_LOOKS[state].tile, "size-6 ring-ink hover:ring-1 aria-pressed:ring-2")}
          >
            <TileIcon state={state} />
          </button>
        );
      })}
    </div>
  );
}

function Legend({ counts }: PartitionMap): ReactNode {
  const present = (Object.keys(PARTITION_LOOKS) as PartitionState[]).filter((state) => counts[state] > 0);
  return (
    <ul className="flex flex-wrap gap-x-5 gap-y-2 border-t pt-3 text-xs">
      {present.map((state) => (
        <li key={state} className="flex items-center gap-1.5">
          <span className={clsx(TILE, PARTITION_LOOKS[state].tile, "size-4.5")}>
            <TileIcon state={state} />
          </span>
          {PARTITION_LOOKS[state].label}{" "}
          <span className="font-semibold tabular-nums">{formatCount(counts[state])}</span>
        </li>
      ))}
    </ul>
  );
}

export function PartitionMapCard({ path, selected }: { path: string; selected: number | null }): ReactNode {
  const [{ first, end }, setFilters] = useFilters({ first: "", end: "", partition: "", mapper: "" });
  const query = useApi<PartitionMap>(`${path}/partitions`, { first, end });
  const map = query.data;
  const choose = (from: number, to: number): void =>
    setFilters(to - from > 1 ? { first: String(from), end: String(to) } : { partition: String(from), mapper: null });
  const shown =
    map && map.end > map.first ? `Partitions ${formatCount(map.first)} to ${formatCount(map.end - 1)}. ` : "";
  const hint =
    map && map.perTile > 1
      ? `Each tile shows the worst of ${formatCount(map.perTile)}; choose one to zoom in.`
      : "Choose one to see its mappers and reads.";
  return (
    <Card
      title="Partitions"
      description={shown && shown + hint}
      actions={
        end && (
          <Button small icon={ZoomOut} onClick={() => setFilters({ first: null, end: null })}>
            Show all
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {(loaded) =>
          loaded.tiles.length === 0 ? (
            <EmptyState title="No partition has been reported" />
          ) : (
            <>
              <Tiles map={loaded} selected={selected} onChoose={choose} />
              <Legend {...loaded} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
