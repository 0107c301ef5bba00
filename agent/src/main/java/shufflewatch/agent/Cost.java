package shufflewatch.agent;

import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** What the agent has taken from this JVM. */
final class Cost {
  private static final AtomicLong JOB_THREAD_NANOS = new AtomicLong();

  private Cost() {}

  /** Counts time that one of the job's own threads spent in the agent. */
  static void spentSince(long startNanos) {
    JOB_THREAD_NANOS.addAndGet(System.nanoTime() - startNanos);
  }

  /** To be called on the sending thread, whose CPU time it states. */
  static String describe() {
    long cpuNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    return TimeUnit.NANOSECONDS.toMillis(JOB_THREAD_NANOS.get()) + " ms on the job's threads and "
        + TimeUnit.NANOSECONDS.toMillis(cpuNanos) + " ms of CPU on its own";
  }
}
