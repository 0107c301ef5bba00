export interface Engine {
  canUpgrade: boolean;
  version?: string | null;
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
