import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import org.apache.celeborn.common.CommitMetadata;

/**
 * The other side of bench/fold.ts. Arguments: a file of each mapper's checksums and byte counts, the numbers of mappers
 * and partitions, and the number of runs. Prints the median CPU seconds, then each partition's total.
 */
public final class Fold {
  public static void main(String[] arguments) throws Exception {
    ByteBuffer input = ByteBuffer.wrap(Files.readAllBytes(Paths.get(arguments[0]))).order(ByteOrder.LITTLE_ENDIAN);
    int mappers = Integer.parseInt(arguments[1]);
    int partitions = Integer.parseInt(arguments[2]);
    int[][] checksums = new int[mappers][partitions];
    long[][] bytes = new long[mappers][partitions];
    for (int mapper = 0; mapper < mappers; mapper++) {
      for (int at = 0; at < partitions; at++) checksums[mapper][at] = input.getInt();
      for (int at = 0; at < partitions; at++) bytes[mapper][at] = input.getLong();
    }

    double[] seconds = new double[Integer.parseInt(arguments[3])];
    for (int warmUp = 0; warmUp < seconds.length; warmUp++) foldAll(checksums, bytes);
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    CommitMetadata[] totals = {};
    for (int run = 0; run < seconds.length; run++) {
      long start = clock.getCurrentThreadCpuTime();
      totals = foldAll(checksums, bytes);
      seconds[run] = (clock.getCurrentThreadCpuTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    System.out.println(seconds[seconds.length / 2]);
    for (CommitMetadata total : totals) System.out.println(total.getChecksum() + " " + total.getBytes());
  }

  private static CommitMetadata[] foldAll(int[][] checksums, long[][] bytes) {
    CommitMetadata[] totals = new CommitMetadata[checksums[0].length];
    Arrays.setAll(totals, partition -> new CommitMetadata());
    for (int mapper = 0; mapper < checksums.length; mapper++) fold(totals, checksums[mapper], bytes[mapper]);
    return totals;
  }

  private static void fold(CommitMetadata[] totals, int[] checksums, long[] bytes) {
    for (int at = 0; at < totals.length; at++) {
      if (bytes[at] != 0) totals[at].addCommitData(checksums[at], bytes[at]);
    }
  }
}
