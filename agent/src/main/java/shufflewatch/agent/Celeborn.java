package shufflewatch.agent;

import java.security.CodeSource;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one application's CommitManager knows about the application and its shuffles. */
final class Celeborn {
  private static final Pattern JAR_VERSION = Pattern.compile("celeborn-client[^/]*?-(\\d+\\.\\d+\\.\\d+[^/]*)\\.jar$");

  final String appId;
  /** Null where the jar's name does not tell. */
  final String version;
  final boolean checkEnabled;
  final boolean chunkReadsEnabled;
  final boolean replicationEnabled;
  private final Object lifecycleManager;
  private final Map<?, ?> attemptsByAppShuffleId;

  Celeborn(Object commitManager) throws ReflectiveOperationException {
    Object conf = Reflect.field(commitManager, "conf");
    appId = (String) Reflect.field(commitManager, "appUniqueId");
    version = versionOf(commitManager.getClass());
    checkEnabled = (Boolean) Reflect.call(conf, "clientShuffleIntegrityCheckEnabled");
    chunkReadsEnabled = (Boolean) Reflect.call(conf, "clientAdaptiveOptimizeSkewedPartitionReadEnabled");
    replicationEnabled = (Boolean) Reflect.call(conf, "clientPushReplicateEnabled");
    lifecycleManager = Reflect.field(commitManager, "lifecycleManager");
    attemptsByAppShuffleId = (Map<?, ?>) Reflect.field(lifecycleManager, "shuffleIdMapping");
  }

  boolean hasMapPartitions(int shuffleId) throws ReflectiveOperationException {
    return ((Enum<?>) Reflect.call(lifecycleManager, "getPartitionType", shuffleId)).name().equals("MAP");
  }

  /** Spark's own number for a shuffle. Null with stage rerun off: Celeborn keeps no second number then. */
  Object appShuffleId(int shuffleId) throws ReflectiveOperationException {
    for (Map.Entry<?, ?> entry : attemptsByAppShuffleId.entrySet()) {
      // A Scala map of (shuffleId, isValid) pairs. It only grows, so it can be read without Celeborn's lock.
      Object attempts = Reflect.call(entry.getValue(), "valuesIterator");
      while ((Boolean) Reflect.call(attempts, "hasNext")) {
        if (Reflect.call(Reflect.call(attempts, "next"), "_1").equals(shuffleId)) return entry.getKey();
      }
    }
    return null;
  }

  private static String versionOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    Matcher jar = JAR_VERSION.matcher(source == null ? "" : String.valueOf(source.getLocation()));
    return jar.find() ? jar.group(1) : null;
  }
}
