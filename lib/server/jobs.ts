import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "@/lib/area";
import { log } from "@/lib/log";

async function repeat(job: Job, signal: AbortSignal): Promise<void> {
  while (await sleep(job.everyMs, true, { signal }).catch(() => false)) {
    try {
      await job.run();
    } catch (error) {
      log.error({ job: job.name, cause: (error as Error).stack }, "a job failed and will run again");
    }
  }
  await job.finish?.();
}

/** Starts each job's loop. The result stops them, and waits for the runs under way. */
export function startJobs(jobs: Job[]): () => Promise<unknown> {
  const loops = jobs.map((job) => {
    const stop = new AbortController();
    return { stop, ended: repeat(job, stop.signal) };
  });
  return () => {
    for (const { stop } of loops) stop.abort();
    return Promise.all(loops.map(({ ended }) => ended));
  };
}
