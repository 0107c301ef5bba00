package shufflewatch.agent;

import java.util.HashSet;
import java.util.Set;

/** One SparkContext's name and outcome, from the events that it posts. */
final class SparkRun {
  private static final String EVENT = "org.apache.spark.scheduler.SparkListener";

  final String name;
  private final Set<Object> runningJobs = new HashSet<>();
  private boolean lastJobSucceeded = true;
  private String finalOutcome;

  SparkRun(Object applicationStart) throws ReflectiveOperationException {
    name = (String) Reflect.call(applicationStart, "appName");
  }

  static boolean startsWith(Object event) {
    return event.getClass().getName().equals(EVENT + "ApplicationStart");
  }

  synchronized void posted(Object event) throws ReflectiveOperationException {
    switch (event.getClass().getName()) {
      case EVENT + "JobStart":
        runningJobs.add(Reflect.call(event, "jobId"));
        break;
      case EVENT + "JobEnd":
        runningJobs.remove(Reflect.call(event, "jobId"));
        lastJobSucceeded = Reflect.call(event, "jobResult").getClass().getName().endsWith("JobSucceeded$");
        break;
      case EVENT + "ApplicationEnd":
        // Stopping goes on to fail the running jobs.
        finalOutcome = outcome();
        break;
      default:
    }
  }

  /** A driver does not know its own exit code, so its last job stands for the application. */
  synchronized String outcome() {
    if (finalOutcome != null) return finalOutcome;
    if (!runningJobs.isEmpty()) return "killed";
    return lastJobSucceeded ? "succeeded" : "failed";
  }
}
