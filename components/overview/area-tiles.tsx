"use client";

import type { ReactNode } from "react";
import { AREA_NAMES } from "@/components/incidents/badges";
import type { IncidentPage } from "@/components/incidents/types";
import { Ago, formatCount, plural, Stat, StatRow, useApi, useScope, type StatProps } from "@/components/ui";
import type { ReplyOf } from "@/lib/http/endpoint";
import type { getSources } from "@/lib/sources/api";
import { type Checked, useChecked } from "./checked";
import { useAttention } from "./needs-attention";
import { useFeeds, WATCHED_AREAS, type Feed } from "./silence";

type Standing = Omit<StatProps, "label">;

const AREA_PAGES = { shuffle: "/shuffles", routing: "/routing", migration: "/migrations" };
const NOT_LOADED: Standing = { value: "—", hint: "Waiting for the server" };

/** An area is green only while something in it was checked, nothing is muted, and every cluster that ever reported on it still does. */
function areaStanding(area: Feed["area"], { byArea }: IncidentPage, feeds: Feed[], checked?: Checked): Standing {
  const { critical, warning, muted } = byArea[area];
  const newest = Math.max(...feeds.map(({ at }) => Date.parse(at)));
  const note =
    feeds.length > 0 &&
    (checked?.gap ?? (
      <>
        Last received <Ago value={newest} />
      </>
    ));
  const incidents = `/incidents?area=${area}`;
  if (critical > 0) {
    const hint = warning > 0 ? `And ${plural(warning, "warning")}` : note;
    return { tone: "broken", value: `${formatCount(critical)} critical`, hint, href: incidents };
  }
  if (warning > 0) return { tone: "warning", value: plural(warning, "warning"), hint: note, href: incidents };
  if (muted > 0) return { tone: "info", value: `${formatCount(muted)} muted`, hint: note, href: incidents };
  if (feeds.length === 0) return { tone: "unknown", value: "Not watched", hint: "Set up a source", href: "/sources" };
  const silent = feeds.filter(({ isSilent }) => isSilent).length;
  if (silent > 0)
    return { tone: "unknown", value: "Cannot tell", hint: `${plural(silent, "cluster")} silent`, href: "/sources" };
  if (!checked) return NOT_LOADED;
  if (!checked.isAnyChecked) return { tone: "unknown", value: "Cannot tell", hint: note, href: AREA_PAGES[area] };
  return { tone: "fine", value: "No incidents", hint: note, href: AREA_PAGES[area] };
}

function sourcesStanding({ counts: { silent, troubled, reporting } }: ReplyOf<typeof getSources>): Standing {
  const hint = `Of ${plural(silent + troubled + reporting, "collector")}`;
  if (silent > 0) return { tone: "warning", value: `${formatCount(silent)} silent`, hint };
  if (troubled > 0) return { tone: "warning", value: `${formatCount(troubled)} impaired`, hint };
  if (reporting > 0) return { tone: "fine", value: "All reporting", hint: plural(reporting, "collector") };
  return { tone: "unknown", value: "None running", hint: "No collector sends heartbeats" };
}

export function AreaTiles(): ReactNode {
  const { cluster } = useScope();
  const incidents = useAttention();
  const sources = useApi<ReplyOf<typeof getSources>>("/sources", { cluster, limit: 1 });
  const feeds = useFeeds();
  const checked = useChecked();
  const standingOf = (area: Feed["area"]): Standing => {
    const own = feeds.filter((feed) => feed.area === area);
    return incidents.isSuccess ? areaStanding(area, incidents.data, own, checked[area]) : NOT_LOADED;
  };
  return (
    <StatRow>
      {WATCHED_AREAS.map((area) => (
        <Stat key={area} label={AREA_NAMES[area]} {...standingOf(area)} />
      ))}
      <Stat label="Sources" href="/sources" {...(sources.isSuccess ? sourcesStanding(sources.data) : NOT_LOADED)} />
    </StatRow>
  );
}
