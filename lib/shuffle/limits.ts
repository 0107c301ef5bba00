/** Mappers or partitions in one shuffle, and values in one array. */
export const MAX_COUNT = 1_000_000;

/** Characters in a message that Celeborn or a log gave. The rest is cut off. */
export const MAX_MESSAGE = 4000;

/** Mapper totals searched to explain one shuffle's damage. Past it, findings give the difference and name no mapper. */
export const MAX_SEARCHED = 20_000_000;

/** Ids listed over all the candidates of one ambiguous finding. */
export const MAX_CANDIDATE_IDS = 10_000;

/** Cells held in memory at once while judging. */
export const CELLS_AT_ONCE = 2_000_000;

/** Tasks, hosts or workers kept for one failure. */
export const MAX_PLACES = 100;
