package shufflewatch.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static shufflewatch.agent.AttachedJob.await;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the built jar copes with a server that is down, slow or refusing. */
class DeliveryIT {
  /** The registration, the mappers, the failed read and one more mapper. */
  private static final int FLOOD_RECORDS = Jobs.FLOOD_MAPPERS + 3;

  @AutoClose private final FakeServer server = new FakeServer();

  DeliveryIT() throws IOException {}

  @ParameterizedTest
  @ValueSource(ints = {302, 401, 500, 503})
  void losesNothingWhileTheServerFailsForAWhile(int status) throws Exception {
    server.status = records -> status;
    AttachedJob job = start("flood", "flushSeconds=50");
    await(() -> server.requests.get() >= 2);
    server.status = records -> 200;
    String output = job.finish();
    assertEquals(Jobs.FLOOD_MAPPERS + 1, server.ofType("shuffle.mapper").size());
    assertEquals(2, output.split("Cannot send to").length, output);
  }

  @Test
  void keepsTheFailedReadAndStatesTheDroppedTailWhenTheQueueOverflows() throws Exception {
    server.status = records -> 503;
    AttachedJob job = start("flood", "queueMb=1,flushSeconds=50");
    await(() -> job.output().contains("flooded"));
    server.status = records -> 200;
    job.finish();

    int mappersSent = server.ofType("shuffle.mapper").size();
    assertEquals(7, mappersSent);
    assertEquals(1, server.ofType("shuffle.reader").size());
    assertEquals(FLOOD_RECORDS, server.last("shuffle.progress").get("records").getAsInt());
    assertEquals(Jobs.FLOOD_MAPPERS + 1 - mappersSent, server.last("agent.heartbeat").get("dropped").getAsInt());
  }

  @Test
  void statesWhatIsMissingAndSignsOffWhenTheFlushRunsOutOfTime() throws Exception {
    server.status = records -> records.stream().anyMatch(record -> record.has("seq")) ? 503 : 200;
    start("flood", "flushSeconds=9").finish();
    assertEquals(FLOOD_RECORDS, server.last("shuffle.progress").get("records").getAsInt());
    assertEquals(FLOOD_RECORDS, server.last("agent.heartbeat").get("dropped").getAsInt());
    assertTrue(server.last("agent.heartbeat").get("signOff").getAsBoolean());
  }

  @Test
  void doesNotHoldUpTheExitWhenTheServerIsDown() throws Exception {
    server.close();
    assertTrue(start("rerunShuffle", "flushSeconds=600").finish().contains("Sent 0 reports and dropped 6"));
  }

  @Test
  void exitsWhenTheServerNeverAnswers() throws Exception {
    CompletableFuture<Integer> answer = new CompletableFuture<>();
    server.status = records -> answer.join();
    String output = start("rerunShuffle", "flushSeconds=1").finish();
    answer.complete(200);
    assertTrue(output.contains("did not answer in time"), output);
  }

  @Test
  void splitsWhatAProxyFindsTooLarge() throws Exception {
    server.status = records -> records.size() > 2 ? 413 : 200;
    assertTrue(start("rerunShuffle", "flushSeconds=50").finish().contains("Sent 6 reports and dropped 0"));
    assertEquals(2, server.ofType("shuffle.reader").size());
  }

  @Test
  void dropsARejectedRecordAloneAndSaysWhy() throws Exception {
    server.rejectedType = "shuffle.expired";
    String output = start("rerunShuffle", "flushSeconds=50").finish();
    assertTrue(output.contains("#/time is too far ahead") && output.contains("Sent 5 reports and dropped 1"), output);
    assertFalse(output.contains("Cannot send"));
  }

  private AttachedJob start(String job, String options) throws IOException {
    return new AttachedJob("url=" + server.url() + "," + options, job);
  }
}
