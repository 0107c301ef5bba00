import type { Signal } from "@/lib/incidents/signal";
import { applicationPath, shufflePath } from "@/lib/shared/paths";
import { MINUTE_MS } from "@/lib/shared/units";
import type { Work } from "@/lib/work";
import type { ShuffleKey } from "../rules/shuffle";
import { outcomeOf, tellStory } from "../rules/story";
import { isMapShuffle } from "../rules/summary";
import { explainFault } from "../rules/wording";
import type { Application } from "./applications";
import { parseFault } from "./fault-rows";
import { shuffleIdOf } from "./ids";
import { parseState } from "./shuffle-rows";
import type { TroubledShuffle } from "./stories";

/** How long channels wait for Spark to run a failed stage again. */
const RERUN_WAIT_MS = 5 * MINUTE_MS;

function partOf(
  application: Application,
  shuffleId: number,
): Pick<Signal, "area" | "cluster" | "key" | "part" | "href" | "subjectId"> {
  const { cluster, appId, jobId } = application;
  return {
    area: "shuffle",
    cluster,
    key: `failure ${application.subjectId} ${jobId}`,
    part: `Shuffle ${shuffleId}`,
    href: applicationPath(application),
    subjectId: shuffleIdOf({ cluster, appId, shuffleId }),
  };
}

function failureSignal(application: Application, shuffle: TroubledShuffle): Signal {
  const { appName } = application.facts;
  const { derived } = parseState(shuffle);
  const outcome = outcomeOf(shuffle);
  const story = tellStory(
    outcome,
    isMapShuffle(derived) ? { engine: "flink", ...application.facts } : application.facts,
  );
  const id = application.jobId ? `Job ${application.jobId}` : application.appId;
  // Every run of a scheduled job has the same name.
  const name = appName && appName !== id ? `${appName} (${application.jobId || id})` : id;
  const failure = explainFault(parseFault(shuffle), isMapShuffle(derived));
  const mayBeRerun = derived.labels.appShuffleId !== undefined && outcome !== "suspect";
  return {
    ...partOf(application, shuffle.shuffleId),
    state: "firing",
    severity: shuffle.openMismatches > 0 ? "critical" : "warning",
    title: `${name}, shuffle ${shuffle.shuffleId}. ${story.message}`,
    advice: `${failure.message} ${story.advice}`,
    time: shuffle.lastSeenAt.getTime(),
    magnitude: shuffle.all,
    quiet: outcome === "false_alarm",
    urgent: outcome === "suspect",
    ...(mayBeRerun && { holdMs: RERUN_WAIT_MS }),
  };
}

/** Signals each shuffle whose account has changed, and clears those that no longer have faults in this story. */
export function signalFailures({ signals, now }: Work, application: Application, shuffles: TroubledShuffle[]): void {
  const before = application.signalled;
  application.signalled = {};
  for (const shuffle of shuffles) {
    const signal = failureSignal(application, shuffle);
    const account = JSON.stringify([signal.severity, signal.magnitude, signal.title, signal.advice]);
    application.signalled[shuffle.shuffleId] = account;
    if (before[shuffle.shuffleId] !== account) signals.push(signal);
  }
  for (const shuffleId of Object.keys(before).filter((id) => !(id in application.signalled))) {
    const title = `Shuffle ${shuffleId} no longer counts as a failure here`;
    signals.push({
      ...partOf(application, Number(shuffleId)),
      state: "cleared",
      severity: "warning",
      title,
      advice: "",
      time: now.getTime(),
    });
  }
}

export function incompleteSignal(
  shuffle: ShuffleKey & { subjectId: string },
  state: Signal["state"],
  now: Date,
): Signal {
  const { cluster, appId, shuffleId, subjectId } = shuffle;
  const news =
    state === "firing" ? "Records are missing, so its reads cannot be judged" : "The missing records have arrived";
  return {
    area: "shuffle",
    cluster,
    key: `incomplete ${appId}`,
    part: `Shuffle ${shuffleId}`,
    state,
    severity: "warning",
    title: `${appId}, shuffle ${shuffleId}. ${news}`,
    advice: "This says nothing about the data. Look at the agent on the Sources page for dropped records.",
    href: shufflePath(shuffle),
    subjectId,
    time: now.getTime(),
  };
}
