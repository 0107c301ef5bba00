import type { Explanation } from "./wording";

/** Worst first. */
export const OUTCOMES = ["suspect", "possibly_suspect", "failed", "rerun", "false_alarm", "none"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export type Ending = "succeeded" | "failed" | "killed";

/** Counts of the faults of one shuffle, or of a whole application. */
export type FaultCounts = {
  all: number;
  suspect: number;
  possiblySuspect: number;
  falseAlarms: number;
  /** Real failures that were not read again cleanly, and those of them in which data was damaged. */
  open: number;
  openMismatches: number;
};

export function outcomeOf(counts: FaultCounts): Outcome {
  if (counts.suspect > 0) return "suspect";
  if (counts.possiblySuspect > 0) return "possibly_suspect";
  if (counts.open > 0) return "failed";
  if (counts.all > counts.falseAlarms) return "rerun";
  return counts.all > 0 ? "false_alarm" : "none";
}

export function worstOutcome(outcomes: Outcome[]): Outcome {
  return OUTCOMES.find((outcome) => outcomes.includes(outcome)) ?? "none";
}

const RUN_AGAIN = "Hold back whatever it wrote, tell those who read it, and run the whole job again.";

/** Answers the first question of whoever is on call: can this application's output be trusted? */
export function tellStory(outcome: Outcome, { ended, engine }: { ended?: Ending; engine?: string }): Explanation {
  const didFail = ended === "failed" || ended === "killed";
  const whileRunning =
    engine?.toLowerCase() === "flink"
      ? "cancel it unless its task restarts: Flink can hang after a mismatch"
      : "wait for its rerun";
  switch (outcome) {
    case "suspect":
      return {
        message: `${ended === "succeeded" ? "Succeeded" : "A task succeeded"} on damaged data: do not trust its output`,
        advice: `${RUN_AGAIN} A stage rerun is not enough, as it skips the task that took the damaged data.`,
      };
    case "possibly_suspect":
      return {
        message: "A task may have succeeded on damaged data: check its output",
        advice: `A partition read in parts was damaged, and nothing shows which part. Unless you can check the result another way: ${RUN_AGAIN.toLowerCase()}`,
      };
    case "failed":
      if (didFail) {
        return {
          message: "Failed: Celeborn stopped a read, and the application did not finish",
          advice: "The failed read passed no data on. Deal with its cause, then submit the job again.",
        };
      }
      return {
        message: "Failed: Celeborn stopped a read, and no clean rerun has been seen",
        advice:
          ended === "succeeded"
            ? "The application ended well, but the job that made this read may not have. Check that job, and submit it again if it failed."
            : `The failed read passed no data on. If the job is still running, ${whileRunning}. If it has stopped, deal with the cause and submit it again.`,
      };
    case "rerun":
      return {
        message: "Caught and rerun cleanly",
        advice: `${didFail ? "The application stopped later, for another reason." : "The output can be used."} The cause is still there: check whether other failures share a host or worker.`,
      };
    case "false_alarm":
      return {
        message: "A known Celeborn false alarm: no data was damaged",
        advice: "Submit the job again if it stopped. The failure's note says how to avoid the next one.",
      };
    case "none":
      return { message: "No failed read was reported", advice: "Coverage shows how much of its data was verified." };
  }
}
