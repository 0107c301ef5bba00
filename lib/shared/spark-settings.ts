export const FORMAT_VERSION = "spark.sql.streaming.offsetLog.formatVersion";
export const UPGRADE_FLAG = "spark.sql.streaming.offsetLog.v1ToV2.autoUpgrade.enabled";
export const NAMING_FLAG = "spark.sql.streaming.queryEvolution.enableSourceEvolution";

/** Spark trims a boolean setting and ignores its case. */
export function isOn(setting: unknown): boolean {
  return String(setting).trim().toLowerCase() === "true";
}

export function requestsV2(config: Record<string, string>): boolean {
  return Number(config[FORMAT_VERSION]) === 2;
}

/** The three settings that ask for an upgrade. */
export function upgradeConfig(sourceNames: (string | null)[]): Record<string, string> {
  return { [FORMAT_VERSION]: "2", [UPGRADE_FLAG]: "true", [NAMING_FLAG]: String(sourceNames.some(Boolean)) };
}

/** Keeps the settings that bear on an upgrade. The rest of a Spark configuration often holds secrets. */
export function relevantSettings(config: Record<string, unknown>): Record<string, string> {
  const keys = [FORMAT_VERSION, UPGRADE_FLAG, NAMING_FLAG].filter((key) => key in config);
  return Object.fromEntries(keys.map((key) => [key, String(config[key])]));
}
