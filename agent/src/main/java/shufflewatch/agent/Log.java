package shufflewatch.agent;

/** Writes to standard error: touching the job's logging library this early would configure it. */
final class Log {
  private Log() {}

  static void line(String text) {
    System.err.println("[shufflewatch] " + text.replace('\r', ' ').replace('\n', ' '));
  }
}
