package shufflewatch.agent;

/** A mapper's or reader's report on its way through Celeborn, on one RPC thread. */
final class Call {
  private static final int MAX_MESSAGE_LENGTH = 4000;

  private final Application application;
  private final Shuffle shuffle;
  private final Report report;
  private final boolean isReader;
  private boolean hasPlace;

  private Call(Application application, Shuffle shuffle, Report report, boolean isReader) {
    this.application = application;
    this.shuffle = shuffle;
    this.report = report;
    this.isReader = isReader;
  }

  /** From the arguments of finishMapperAttempt. Celeborn never changes the arrays, so they are not copied. */
  static Call mapper(Application application, Shuffle shuffle, Object[] arguments) {
    Report report = application.report("shuffle.mapper", shuffle)
        .with("mapId", arguments[1])
        .with("attemptId", arguments[2])
        .with("numMappers", arguments[3])
        .with("partitionId", arguments[4])
        .with("numPartitions", arguments[6])
        .with("crc32PerPartition", arguments[7] == null ? new int[0] : arguments[7])
        .with("bytesWrittenPerPartition", arguments[8] == null ? new long[0] : arguments[8]);
    return new Call(application, shuffle, report, false);
  }

  /** From the arguments of finishPartition. The totals are read now, as Celeborn goes on to add to that object. */
  static Call reader(Application application, Shuffle shuffle, Object[] arguments) throws ReflectiveOperationException {
    Report report = application.report("shuffle.reader", shuffle)
        .with("partitionId", arguments[1])
        .with("startMapIndex", arguments[2])
        .with("endMapIndex", arguments[3])
        .with("crc32", Reflect.call(arguments[4], "getChecksum"))
        .with("bytesWritten", Reflect.call(arguments[4], "getBytes").toString());
    return new Call(application, shuffle, report, true);
  }

  /** Fixes this call's place in its shuffle's order, unless it has one. */
  void takePlace() {
    if (!hasPlace) report.with("seq", shuffle.nextSeq());
    hasPlace = true;
  }

  /** @param answer the pair that Celeborn returned, or what it threw */
  void finish(Object answer) throws ReflectiveOperationException {
    takePlace();
    boolean threw = answer instanceof Throwable;
    boolean ok = !threw && (Boolean) Reflect.call(answer, "_1");
    if (isReader) {
      String message = String.valueOf(threw ? answer : Reflect.call(answer, "_2"));
      report.with("upstream", new Report().with("ok", ok).with("message", Report.shorten(message, MAX_MESSAGE_LENGTH)));
    } else if (!threw || application.celeborn.hasMapPartitions(shuffle.id)) {
      // A reduce mapper that throws may still have won, and the server can work that out.
      report.with("won", ok);
    }
    if (isReader && !ok) application.outbox.addUrgent(report);
    else application.outbox.add(report);
  }
}
