import { describe, expect, test } from "vitest";
import { BrokerCache } from "@/lib/routing/rules/broker-cache";
import vectors from "../vectors/pinot/fetcher.json";

function apply(state, changes = {}) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) state.delete(name);
    else state.set(name, value);
  }
}

describe.each(vectors.variants)("a %s broker", (variant) => {
  test.each(vectors.scenarios)("$id $title", ({ steps, outcome }) => {
    const [records, idealState, externalView] = [new Map(), new Map(), new Map()];
    const cache = new BrokerCache(variant, {
      get online() {
        return new Set([...idealState].filter(([, state]) => state !== "OFFLINE").map(([name]) => name));
      },
      recordOf: (name) => records.get(name) ?? null,
      hasConsumingReplica: (name) => externalView.get(name)?.includes("CONSUMING") ?? false,
    });
    const events = {
      start: () => cache.start(),
      restart: () => cache.start(),
      rebuild: () => cache.rebuild(),
      refresh: (step) => cache.refresh(step.segment),
      assignmentChange: () => cache.changeAssignment(),
      write: () => [],
    };
    const probe = BigInt(vectors.probeMs);

    for (const step of steps) {
      apply(records, step.records);
      apply(idealState, step.idealState);
      apply(externalView, step.externalView);
      const fetched = events[step.event](step);
      const held = [...cache.held];
      expect({
        held: Object.fromEntries(held.map(([name, { min, max }]) => [name, [String(min), String(max)]])),
        cached: [...cache.cached].sort(),
        fetched: fetched.sort(),
        probe: held.flatMap(([name, { min, max }]) => (min <= probe && probe <= max ? name : [])).sort(),
      }).toEqual(step.expect[variant]);
    }
    const { stuck, stale, absent } = cache.faults();
    expect({ stuck: stuck.sort(), stale: stale.sort(), absent: absent.sort() }).toEqual(outcome[variant]);
  });
});
