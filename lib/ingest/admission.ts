import { Problem } from "@/lib/http/problem";
import { MEBIBYTE } from "@/lib/shared/units";

const MAX_BYTES = 32 * MEBIBYTE;
const MAX_REQUESTS = 1000;

const inProgress = new Set<{ bytes: number }>();
let totalBytes = 0;

const overloaded = (): Problem =>
  new Problem(503, "The server has more reports in hand than it can take. Send these again.");

/** Bounds the bodies held in memory. `task` reports its bytes as they come, and is stopped if there is no room. */
export async function admit<Result>(task: (onBytes: (count: number) => void) => Promise<Result>): Promise<Result> {
  if (inProgress.size >= MAX_REQUESTS || totalBytes > MAX_BYTES) throw overloaded();
  const request = { bytes: 0 };
  inProgress.add(request);
  try {
    return await task((count) => {
      request.bytes += count;
      totalBytes += count;
      // The largest goes on, or a body above the budget could never get in.
      if (totalBytes > MAX_BYTES && [...inProgress].some(({ bytes }) => bytes > request.bytes)) throw overloaded();
    });
  } finally {
    inProgress.delete(request);
    totalBytes -= request.bytes;
  }
}
