import type { Refusal } from "@/lib/area";
import type { Entry } from "@/lib/ingest/parse-body";
import { createValidator } from "@/lib/ingest/validate";
import { type ApplicationRecord, type ShuffleRecord, shuffleRecords } from "../records";

const validate = createValidator([{ name: "shuffle", records: shuffleRecords, endpoints: [], store: async () => [] }]);

/** Checks a record as ingest would, for use with no server. */
export function readRecord(entry: Entry): ShuffleRecord | ApplicationRecord | Refusal {
  const checked = validate(entry, { time: Date.now() });
  return "record" in checked ? (checked.record as ShuffleRecord | ApplicationRecord) : checked;
}
