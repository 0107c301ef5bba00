import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import type { Feature } from "@/lib/area";
import { type Endpoint, endpoint } from "@/lib/http/endpoint";
import { instruments, PREFIX } from "./instruments";

collectDefaultMetrics({ register: instruments, eventLoopMonitoringPrecision: 100 });
// These are gauges with a counter's suffix, which promtool refuses. Each has a twin without it.
for (const kind of ["handles", "requests", "resources"]) instruments.removeSingleMetric(`nodejs_active_${kind}_total`);

async function readGauges(features: Feature[]): Promise<Registry> {
  const registry = new Registry();
  for (const feature of features) {
    for (const { name, help, samples } of (await feature.gauges?.()) ?? []) {
      const labelNames = [...new Set(samples.flatMap(({ labels }) => Object.keys(labels)))];
      const gauge = new Gauge({ name: PREFIX + name, help, labelNames, registers: [registry] });
      // A gauge with no labels starts at 0, which would report a value where there is none.
      if (samples.length === 0) registry.removeSingleMetric(PREFIX + name);
      for (const { labels, value } of samples) gauge.set(labels, value);
    }
  }
  return registry;
}

export const getMetrics = (features: Feature[]): Endpoint =>
  endpoint({
    method: "GET",
    path: "/metrics",
    scope: "read",
    summary: "Metrics in Prometheus's text format",
    async handle(): Promise<Response> {
      const registry = Registry.merge([await readGauges(features), instruments]);
      return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
    },
  });
