import type { Channel as StoredChannel } from "@/lib/db/generated/client";
import type { Destination, Routing } from "../rules/model";

export type Channel = StoredChannel & Destination & Routing;

/** `kind` and `minSeverity` are stored as text, and were validated on their way in. */
export const asChannel = (row: StoredChannel): Channel => row as Channel;
