package org.apache.celeborn.client;

import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.celeborn.client.commit.SkewHandlingWithoutMapRangeValidator;
import org.apache.celeborn.common.CommitMetadata;
import scala.Tuple2;

/** Has the names and signatures of Celeborn's class, and answers that tests can steer. The live tests use the real one. */
public final class CommitManager {
  public static final int MAP_SHUFFLE = 7;
  public static final int RERUN_SHUFFLE = 5;
  public static final int APP_SHUFFLE = 2;
  public static final int DAMAGED_PARTITION = 13;

  private final String appUniqueId = "app 1";
  private final Conf conf = new Conf();
  private final LifecycleManager lifecycleManager = new LifecycleManager();
  private final Set<Integer> endedMappers = ConcurrentHashMap.newKeySet();
  private final SkewHandlingWithoutMapRangeValidator validator = new SkewHandlingWithoutMapRangeValidator();

  public void start() {}

  public void stop() {}

  public void registerShuffle(int shuffleId, int numMappers, boolean segmentsVisible, int numPartitions) {}

  public void removeExpiredShuffle(int shuffleId) {}

  public Tuple2 finishMapperAttempt(int shuffleId, int mapId, int attemptId, int numMappers, int partitionId,
      Map<String, Object> failedBatches, int numPartitions, int[] checksums, long[] bytes) {
    if (mapId >= numMappers) throw new ArrayIndexOutOfBoundsException(mapId);
    return new Tuple2(endedMappers.add(mapId), false);
  }

  public Tuple2 finishPartition(int shuffleId, int partitionId, int start, int end, CommitMetadata read) {
    if (partitionId < 0) throw new IllegalStateException("no such partition");
    if (partitionId == DAMAGED_PARTITION) return new Tuple2(false, "mismatch");
    int place = validator.apply(read);
    // Lets a later call overtake this one on the way out.
    Thread.yield();
    return new Tuple2(true, String.valueOf(place));
  }

  enum PartitionType { REDUCE, MAP }

  static final class Conf {
    public boolean clientShuffleIntegrityCheckEnabled() {
      return true;
    }

    public boolean clientAdaptiveOptimizeSkewedPartitionReadEnabled() {
      return false;
    }

    public boolean clientPushReplicateEnabled() {
      return false;
    }
  }

  static final class LifecycleManager {
    private final Map<Integer, Attempts> lifecycle$$shuffleIdMapping = Collections.singletonMap(APP_SHUFFLE, new Attempts());

    public PartitionType getPartitionType(int shuffleId) {
      return shuffleId == MAP_SHUFFLE ? PartitionType.MAP : PartitionType.REDUCE;
    }
  }

  static final class Attempts {
    private final Iterator<Tuple2> ids = Arrays.asList(new Tuple2(4, false), new Tuple2(RERUN_SHUFFLE, true)).iterator();

    public Attempts valuesIterator() {
      return new Attempts();
    }

    public boolean hasNext() {
      return ids.hasNext();
    }

    public Tuple2 next() {
      return ids.next();
    }
  }
}
