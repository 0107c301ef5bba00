"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { ApiError, LoadingState, useClusters } from "@/components/ui";
import { ClusterPicker } from "./cluster-picker";
import { DemoBanner } from "./demo-banner";
import { Navigation, sectionOf } from "./navigation";
import { RangePicker } from "./range-picker";

// A control that changes nothing on a page is not shown there. Its choice is still carried along.
const UNSCOPED_SECTIONS = ["settings", "runbook", "reference"];
const TIMELESS_PAGES = /^\/(incidents|sources|migrations\/)/;

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const path = usePathname();
  const section = sectionOf(path);
  const { isFetched, error } = useClusters();
  // Pages wait for the clusters, which decide the default scope. So they render in the browser only, in its time zone.
  const isReady = isFetched && !(error instanceof ApiError && error.status === 401);
  return (
    <>
      <a href="#content" className="link fixed -top-20 left-2 z-20 rounded-md bg-surface p-3 focus:top-2">
        Skip to content
      </a>
      <Navigation />
      <div className="lg:pl-54">
        {!UNSCOPED_SECTIONS.includes(section) && (
          <header className="top-0 z-10 flex min-h-14 flex-wrap items-center gap-2 border-b bg-surface px-4 py-2 lg:sticky lg:px-6">
            {isReady && <DemoBanner />}
            <div className="flex min-w-0 grow justify-end gap-2">
              {isReady && <ClusterPicker />}
              {isReady && !TIMELESS_PAGES.test(path) && <RangePicker />}
            </div>
          </header>
        )}
        <main id="content" className="mx-auto max-w-360 space-y-4 p-4 pb-12 lg:px-6 lg:pt-5">
          {isReady ? children : <LoadingState />}
        </main>
      </div>
    </>
  );
}
