/** Clusters under this prefix hold demo data: they page nobody, and stay out of every view that does not name them. */
export const DEMO_PREFIX = "demo:";

export const ALL_DEMO_CLUSTERS = `${DEMO_PREFIX}*`;

export const isDemoCluster = (cluster: string): boolean => cluster.startsWith(DEMO_PREFIX);
