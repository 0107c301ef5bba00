"use client";

import type { ReactNode } from "react";
import { useClusters, useScope, useSetScope } from "@/components/ui";
import { ALL_DEMO_CLUSTERS } from "@/lib/shared/demo-clusters";

export function ClusterPicker(): ReactNode {
  const clusters = useClusters().data?.items ?? [];
  const { cluster = "" } = useScope();
  const setScope = useSetScope();
  const real = clusters.filter(({ demo }) => !demo).map(({ name }) => name);
  const demo = clusters.filter(({ demo }) => demo).map(({ name }) => name);
  const offered = ["", ...real, ...(demo.length > 0 ? [ALL_DEMO_CLUSTERS, ...demo] : [])];
  const optionFor = (name: string): ReactNode => (
    <option key={name} value={name}>
      {name}
    </option>
  );
  return (
    <select
      aria-label="Cluster"
      value={cluster}
      onChange={(event) => setScope({ cluster: event.target.value || null })}
      className="control min-w-0 max-sm:flex-1 sm:max-w-56"
    >
      {(real.length > 0 || demo.length === 0) && <option value="">All clusters</option>}
      {real.map(optionFor)}
      {!offered.includes(cluster) && optionFor(cluster)}
      {demo.length > 0 && (
        <optgroup label="Demo data">
          <option value={ALL_DEMO_CLUSTERS}>All demo clusters</option>
          {demo.map(optionFor)}
        </optgroup>
      )}
    </select>
  );
}
