export const FORMAT_VERSION = "spark.sql.streaming.offsetLog.formatVersion";
export const UPGRADE_FLAG = "spark.sql.streaming.offsetLog.v1ToV2.autoUpgrade.enabled";
export const NAMING_FLAG = "spark.sql.streaming.queryEvolution.enableSourceEvolution";

export interface Engine {
  canUpgrade: boolean;
  version?: string;
}

/** The declared next start of a query. Without an engine, the cluster's applies. */
export interface Plan {
  engine?: Engine;
  sourceNames: (string | null)[];
  sourcePaths?: (string | null)[];
  config: Record<string, string>;
}

export interface DatedPlan extends Plan {
  time: number;
}

/** Spark trims a boolean setting and ignores its case. */
export function isOn(setting: unknown): boolean {
  return String(setting).trim().toLowerCase() === "true";
}

/** The three settings that ask for an upgrade. */
export function upgradeConfig(sourceNames: (string | null)[]): Record<string, string> {
  return { [FORMAT_VERSION]: "2", [UPGRADE_FLAG]: "true", [NAMING_FLAG]: String(sourceNames.some(Boolean)) };
}

export function requestsV2(plan: Plan): boolean {
  return Number(plan.config[FORMAT_VERSION]) === 2;
}
