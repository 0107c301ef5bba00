import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** The live tests' batch job, with one shuffle. Arguments: the number of rows, and the marker that starts each. */
public final class FlinkJob {
  public static void main(String[] arguments) throws Exception {
    long rows = Long.parseLong(arguments[0]);
    StreamExecutionEnvironment flink = new StreamExecutionEnvironment(GlobalConfiguration.loadConfiguration());
    flink.fromSequence(0, rows - 1)
        .map(new Write(arguments[1], rows - 1))
        .rebalance()
        .map(new Read(arguments[1]))
        .sinkTo(new DiscardingSink<>());
    JobExecutionResult result = flink.execute();
    System.out.printf("RESULT %d,%d,%d%n", result.<Long>getAccumulatorResult("rows"),
        result.<Long>getAccumulatorResult("total"), result.<Long>getAccumulatorResult("intact"));
  }

  /** Holds back the last row, and so every reader, until the file "go" appears. */
  static final class Write implements MapFunction<Long, String> {
    private final String marker;
    private final long lastId;

    Write(String marker, long lastId) {
      this.marker = marker;
      this.lastId = lastId;
    }

    @Override
    public String map(Long id) throws InterruptedException {
      while (id == lastId && !Files.exists(Paths.get("go"))) Thread.sleep(50);
      return marker + id;
    }
  }

  /**
   * Celeborn checks a stream when the worker announces its end, just after the last buffer, and never if the reader has
   * closed it by then. So this pauses at its first row, for a regular shuffle, and at its end, for a hybrid one.
   */
  static final class Read extends RichMapFunction<String, String> {
    private static final long PAUSE_MILLIS = 3000;

    private final String marker;
    private final LongCounter rows = new LongCounter();
    private final LongCounter total = new LongCounter();
    private final LongCounter intact = new LongCounter();

    Read(String marker) {
      this.marker = marker;
    }

    @Override
    public void open(OpenContext context) {
      getRuntimeContext().addAccumulator("rows", rows);
      getRuntimeContext().addAccumulator("total", total);
      getRuntimeContext().addAccumulator("intact", intact);
    }

    @Override
    public String map(String row) throws InterruptedException {
      if (rows.getLocalValue() == 0) Thread.sleep(PAUSE_MILLIS);
      rows.add(1);
      total.add(Long.parseLong(row.substring(marker.length())));
      if (row.startsWith(marker)) intact.add(1);
      return row;
    }

    @Override
    public void close() throws InterruptedException {
      Thread.sleep(PAUSE_MILLIS);
    }
  }
}
