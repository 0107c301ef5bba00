package shufflewatch.agent;

/** What the hooked methods call, on the job's own threads. Nothing here may throw or wait. */
public final class Hooks {
  private static final HookPoint[] POINTS = HookPoint.values();

  static volatile Observer observer;
  /** The first fault of the agent itself, or null. Heartbeats carry it. */
  static volatile String fault;

  private Hooks() {}

  public static void entered(int point, Object receiver, Object[] arguments) {
    long started = System.nanoTime();
    try {
      observer.entered(POINTS[point], receiver, arguments);
    } catch (Throwable thrown) {
      contain(thrown);
    }
    Cost.spentSince(started);
  }

  /** @param answer what the method returns or throws */
  public static void answered(Object answer) {
    long started = System.nanoTime();
    try {
      observer.answered(answer);
    } catch (Throwable thrown) {
      contain(thrown);
    }
    Cost.spentSince(started);
  }

  private static synchronized void contain(Throwable thrown) {
    if (fault != null) return;
    fault = "The agent could not read one of the job's calls, so reports may be missing: " + thrown;
    Log.line(fault);
  }
}
