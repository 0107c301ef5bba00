import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import org.apache.helix.zookeeper.datamodel.ZNRecord;
import org.apache.pinot.broker.routing.segmentpruner.TimeSegmentPruner;
import org.apache.pinot.common.request.BrokerRequest;
import org.apache.pinot.spi.config.table.TableConfig;
import org.apache.pinot.spi.config.table.TableType;
import org.apache.pinot.spi.data.DateTimeFieldSpec;
import org.apache.pinot.spi.data.FieldSpec.DataType;
import org.apache.pinot.spi.utils.builder.TableConfigBuilder;
import org.apache.pinot.sql.parsers.CalciteSqlCompiler;

/**
 * Times Pinot's own pruner. The arguments are a file of "name start end" lines and some queries. For the build and then
 * for each query it prints "result SEGMENTS MILLISECONDS".
 */
public class PrunerBenchmark {
  private static final int ROUNDS = 5;
  private static final long ROUND_NANOS = 300_000_000;

  public static void main(String[] args) throws Exception {
    List<String> names = new ArrayList<>();
    List<ZNRecord> records = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      String[] fields = line.split(" ");
      ZNRecord record = new ZNRecord(fields[0]);
      record.setSimpleField("segment.start.time", fields[1]);
      record.setSimpleField("segment.end.time", fields[2]);
      record.setSimpleField("segment.time.unit", "MILLISECONDS");
      names.add(fields[0]);
      records.add(record);
    }
    TableConfig table = new TableConfigBuilder(TableType.OFFLINE).setTableName("trips").build();
    DateTimeFieldSpec column = new DateTimeFieldSpec("ts", DataType.LONG, "EPOCH", "1:MILLISECONDS");
    TimeSegmentPruner[] pruner = new TimeSegmentPruner[1];
    report(() -> {
      pruner[0] = new TimeSegmentPruner(table, column);
      pruner[0].init(null, null, names, records);
      return names.size();
    });
    Set<String> online = new HashSet<>(names);
    for (int i = 1; i < args.length; i++) {
      BrokerRequest request = CalciteSqlCompiler.compileToBrokerRequest(args[i]);
      report(() -> pruner[0].prune(request, online).size());
    }
  }

  /** The best round counts, so the earlier ones warm the JVM. */
  private static void report(IntSupplier work) {
    double best = Double.MAX_VALUE;
    int segments = 0;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      int calls = 0;
      do {
        segments = work.getAsInt();
        calls++;
      } while (System.nanoTime() - start < ROUND_NANOS);
      best = Math.min(best, (System.nanoTime() - start) / 1e6 / calls);
    }
    System.out.println("result " + segments + " " + best);
  }
}
