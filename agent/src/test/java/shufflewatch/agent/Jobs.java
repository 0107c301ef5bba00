package shufflewatch.agent;

import java.util.ArrayList;
import java.util.List;
import org.apache.celeborn.client.CommitManager;
import org.apache.celeborn.common.CommitMetadata;
import scala.Tuple2;

/** Small jobs that tests run in a JVM of their own, under the built jar. The argument names one. */
public final class Jobs {
  static final int RACING_READS = 2000;
  static final int FLOOD_MAPPERS = 200;

  private static final CommitManager CELEBORN = new CommitManager();

  public static void main(String[] arguments) throws Exception {
    CELEBORN.start();
    Jobs.class.getDeclaredMethod(arguments[0]).invoke(null);
    System.out.println("job done");
  }

  static void rerunShuffle() {
    int shuffle = CommitManager.RERUN_SHUFFLE;
    CELEBORN.registerShuffle(shuffle, 1, false, 2);
    CELEBORN.finishMapperAttempt(shuffle, 0, 0, 1, -1, null, 2, new int[] {1, -1}, new long[] {2, Long.MAX_VALUE});
    mapper(shuffle, 0, 2);
    CELEBORN.finishPartition(shuffle, 1, 0, Integer.MAX_VALUE, new CommitMetadata(-1, Long.MAX_VALUE));
    CELEBORN.removeExpiredShuffle(shuffle);
    CELEBORN.removeExpiredShuffle(shuffle);
    read(shuffle, CommitManager.DAMAGED_PARTITION);
    CELEBORN.stop();
  }

  static void mapperBeforeRegistration() {
    mapper(CommitManager.MAP_SHUFFLE, 0, 1);
    CELEBORN.registerShuffle(CommitManager.MAP_SHUFFLE, FLOOD_MAPPERS, false, FLOOD_MAPPERS);
  }

  static void throwing() {
    Runnable[] calls = {
      () -> read(0, -1), () -> mapper(0, FLOOD_MAPPERS, 1), () -> mapper(CommitManager.MAP_SHUFFLE, FLOOD_MAPPERS, 1)
    };
    for (Runnable call : calls) {
      try {
        call.run();
      } catch (RuntimeException thrown) {
        System.out.println("caught " + thrown.getClass().getSimpleName());
      }
    }
  }

  static void unreadableCall() {
    Tuple2 answer = CELEBORN.finishPartition(0, CommitManager.DAMAGED_PARTITION, 0, 1, null);
    System.out.println("answer " + answer._2());
  }

  static void racingReads() throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int thread = 0; thread < 8; thread++) {
      threads.add(new Thread(() -> {
        for (int read = 0; read < RACING_READS / 8; read++) read(0, 0);
      }));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) thread.join();
  }

  /** Reports 24 MB, then waits for standard input to close. */
  static void flood() throws Exception {
    for (int mapId = 0; mapId < FLOOD_MAPPERS; mapId++) mapper(0, mapId, 10_000);
    read(0, CommitManager.DAMAGED_PARTITION);
    mapper(0, 0, 10_000);
    System.out.println("flooded");
    System.in.read();
  }

  private static void mapper(int shuffle, int mapId, int partitions) {
    CELEBORN.finishMapperAttempt(shuffle, mapId, 1, FLOOD_MAPPERS, -1, null, partitions, new int[partitions],
        new long[partitions]);
  }

  private static void read(int shuffle, int partition) {
    CELEBORN.finishPartition(shuffle, partition, 0, 1, new CommitMetadata(0, 0));
  }
}
