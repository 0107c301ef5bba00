export const MAX_INTERVAL_SECONDS = 7 * 24 * 3600;

/** Problems kept of one heartbeat. The rest are dropped. */
export const MAX_PROBLEMS = 20;

/** Characters in a remark. The rest is cut off. */
export const MAX_TEXT_LENGTH = 1000;
