import { demoRecords as migrationDay } from "@/lib/migration/demo";
import { demoRecords as routingDay } from "@/lib/routing/demo";
import { demoRecords as shuffleDay } from "@/lib/shuffle/demo";
import { demoRecords as sourcesDay } from "@/lib/sources/demo";

const sources: ((now: number) => Iterable<object>)[] = [shuffleDay, routingDay, migrationDay, sourcesDay];

/** A day of reports that ends at `now`, all in demo clusters. */
export function* demoDay(now: number): Generator<object> {
  for (const source of sources) yield* source(now);
}
