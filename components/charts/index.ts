export * from "./category-bars";
export * from "./time-series-chart";
export type { TimeSeries } from "./buckets";
