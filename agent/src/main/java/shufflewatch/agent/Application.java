package shufflewatch.agent;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;

/** One Celeborn application: its shuffles, and the records about them. */
final class Application {
  /** An expired shuffle keeps its numbering for a while, as a late read must not start again from 0. */
  private static final int EXPIRED_SHUFFLES_KEPT = 10_000;

  final Celeborn celeborn;
  final Outbox outbox;
  private final Settings settings;
  private final SparkRun sparkRun;
  private final Origin origin;
  private final Sender sender;
  private final Map<Integer, Shuffle> shuffles = new ConcurrentHashMap<>();
  private final Queue<Shuffle> expired = new ArrayDeque<>();
  private volatile int highestForgottenId = -1;

  private Application(Settings settings, Celeborn celeborn, SparkRun sparkRun) {
    this.settings = settings;
    this.celeborn = celeborn;
    this.sparkRun = sparkRun;
    origin = sparkRun == null ? new Origin(null, null, null) : new Origin("spark", sparkRun.name, null);
    outbox = new Outbox(settings.queueBytes);
    sender = new Sender(settings, this);
  }

  /** @param sparkRun null outside Spark */
  static Application start(Settings settings, Celeborn celeborn, SparkRun sparkRun) {
    Application application = new Application(settings, celeborn, sparkRun);
    if (sparkRun != null) application.describe(application.origin, null);
    application.sender.start();
    return application;
  }

  void stop() {
    sender.finish();
  }

  /** Null for a shuffle that expired so long ago that its numbering is forgotten. */
  Shuffle shuffle(int id) {
    Shuffle known = shuffles.get(id);
    if (known != null || id <= highestForgottenId) return known;
    shuffles.putIfAbsent(id, new Shuffle(id, origin));
    return shuffles.get(id);
  }

  void register(Shuffle shuffle, Object numMappers, Object numPartitions) throws ReflectiveOperationException {
    int seq = shuffle.register();
    if (seq == Shuffle.ALREADY_DONE) return;
    boolean isMap = celeborn.hasMapPartitions(shuffle.id);
    outbox.add(shuffle.origin.addTo(report("shuffle.registered", shuffle))
        .with("seq", seq)
        .with("partitionType", isMap ? "MAP" : "REDUCE")
        .with("numMappers", numMappers)
        // For map partitions, Celeborn passes the number of mappers twice.
        .with("numPartitions", isMap ? null : numPartitions)
        .with("appShuffleId", celeborn.appShuffleId(shuffle.id))
        .with("integrityCheckEnabled", celeborn.checkEnabled)
        .with("optimizeSkewedPartitionRead", celeborn.chunkReadsEnabled)
        .with("pushReplicateEnabled", celeborn.replicationEnabled)
        .with("celebornVersion", celeborn.version));
  }

  synchronized void expire(Shuffle shuffle) {
    int seq = shuffle.expire();
    if (seq != Shuffle.ALREADY_DONE) outbox.add(report("shuffle.expired", shuffle).with("seq", seq));
    expired.add(shuffle);
    if (expired.size() <= EXPIRED_SHUFFLES_KEPT) return;
    Shuffle oldest = expired.remove();
    if (oldest.isRegistered()) return;
    highestForgottenId = Math.max(highestForgottenId, oldest.id);
    shuffles.remove(oldest.id);
  }

  /** @param outcome null while it runs */
  void describe(Origin described, String outcome) {
    outbox.addUrgent(described.addTo(report("shuffle.application"))
        .with("celebornVersion", celeborn.version)
        .with("integrityCheckEnabled", celeborn.checkEnabled)
        .with("ended", outcome));
  }

  /** Flink's jobs each say how they ended, so this is for Spark. */
  void describeEnd() {
    if (sparkRun != null) describe(origin, sparkRun.outcome());
  }

  Report report(String type, Shuffle shuffle) {
    return report(type).about(shuffle);
  }

  private Report report(String type) {
    return Report.of(type, settings.cluster).with("appId", celeborn.appId).with("time", System.currentTimeMillis());
  }
}
