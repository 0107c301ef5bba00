package shufflewatch.agent;

import java.util.HashMap;
import java.util.Map;

/** The running jobs of a JobManager. They all share one Celeborn application. */
final class FlinkJobs {
  private final Map<String, String> names = new HashMap<>();
  /** Only jobs that have used Celeborn. */
  private final Map<String, Application> applications = new HashMap<>();

  synchronized void started(Object executionGraph) throws ReflectiveOperationException {
    names.put(idOf(executionGraph), (String) Reflect.call(executionGraph, "getJobName"));
  }

  synchronized void assigned(Application application, String jobId, int shuffleId) {
    Shuffle shuffle = application.shuffle(shuffleId);
    if (shuffle == null) return;
    String name = names.get(jobId);
    shuffle.origin = new Origin("flink", name, jobId);
    if (applications.put(jobId, application) == null) application.describe(shuffle.origin, null);
  }

  synchronized void ended(Object executionGraph, Enum<?> status) throws ReflectiveOperationException {
    String jobId = idOf(executionGraph);
    String name = names.remove(jobId);
    Application application = applications.remove(jobId);
    if (application != null) application.describe(new Origin("flink", name, jobId), outcomeOf(status));
  }

  private static String idOf(Object executionGraph) throws ReflectiveOperationException {
    return Reflect.call(executionGraph, "getJobID").toString();
  }

  private static String outcomeOf(Enum<?> status) {
    switch (status.name()) {
      case "FINISHED":
        return "succeeded";
      case "FAILED":
        return "failed";
      case "CANCELED":
        return "killed";
      default:
        // A suspended job goes on under another JobManager.
        return null;
    }
  }
}
