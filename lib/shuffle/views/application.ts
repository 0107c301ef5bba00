import type { ApplicationFacts } from "../records";
import { type Ending, type Outcome, tellStory } from "../rules/story";
import type { Explanation } from "../rules/wording";
import { isoTime } from "./shuffle";

export type StoryView = Explanation & { outcome: Outcome };

/** A Spark application, or one job of a Flink application. */
export type ApplicationView = {
  cluster: string;
  appId: string;
  jobId: string | null;
  appName: string | null;
  engine: string | null;
  celebornVersion: string | null;
  checkEnabled: boolean | null;
  ended: Ending | null;
  story: StoryView;
  shuffles: number;
  /** Shuffles with records missing, whose failures the story may therefore lack. */
  incomplete: number;
  bytesWritten: string;
  bytesVerified: string;
  lastSeenAt: string;
};

export type ApplicationTally = Pick<ApplicationView, "shuffles" | "incomplete" | "bytesWritten" | "bytesVerified">;

type Application = Pick<ApplicationView, "cluster" | "appId"> & { jobId: string; outcome: Outcome; lastSeenAt: Date };

export function applicationView(
  application: Application,
  facts: ApplicationFacts,
  tally: ApplicationTally,
): ApplicationView {
  const { cluster, appId, jobId, outcome, lastSeenAt } = application;
  const { shuffles, incomplete, bytesWritten, bytesVerified } = tally;
  return {
    cluster,
    appId,
    jobId: jobId || null,
    appName: facts.appName ?? null,
    engine: facts.engine ?? null,
    celebornVersion: facts.celebornVersion ?? null,
    checkEnabled: facts.integrityCheckEnabled ?? null,
    ended: facts.ended ?? null,
    story: { outcome, ...tellStory(outcome, facts) },
    shuffles,
    incomplete,
    bytesWritten,
    bytesVerified,
    lastSeenAt: isoTime(lastSeenAt),
  };
}
