package shufflewatch.agent;

/** The Spark application or Flink job that shuffles belong to. Any part may be null. */
final class Origin {
  private static final int MAX_NAME_LENGTH = 512;

  private final String engine;
  private final String name;
  private final String jobId;

  Origin(String engine, String name, String jobId) {
    this.engine = engine;
    // The server would reject the whole record for a name that it cannot store, and Flink names jobs after their SQL.
    String storable = name == null ? "" : Report.shorten(name.replace('\0', ' ').trim(), MAX_NAME_LENGTH);
    this.name = storable.isEmpty() ? null : storable;
    this.jobId = jobId;
  }

  Report addTo(Report report) {
    return report.with("engine", engine).with("appName", name).with("jobId", jobId);
  }
}
