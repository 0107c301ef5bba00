import { HOUR_MS } from "./units";

/** Evidence that is older than this on arrival is history, such as an imported log. */
export const MAX_PAGING_AGE_MS = HOUR_MS;
