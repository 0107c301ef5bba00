package shufflewatch.agent;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the built jar sends for the calls that Celeborn gets. */
class ReportingIT {
  @AutoClose private final FakeServer server = new FakeServer();

  ReportingIT() throws IOException {}

  @Test
  void sendsEveryCallInOrderWithCelebornsAnswer() throws Exception {
    run("rerunShuffle");
    List<JsonObject> records = numbered();
    assertEquals(6, records.size());
    assertHas(records.get(0), "{type: shuffle.registered, seq: 0, cluster: east, appId: 'app 1', shuffleId: 5,"
        + "appShuffleId: 2, partitionType: REDUCE, numMappers: 1, numPartitions: 2, integrityCheckEnabled: true,"
        + "optimizeSkewedPartitionRead: false}");
    assertHas(records.get(1), "{type: shuffle.mapper, seq: 1, mapId: 0, attemptId: 0, won: true,"
        + "crc32PerPartition: 'AQAAAP////8=', bytesWrittenPerPartition: 'AgAAAAAAAAD/////////fw=='}");
    assertHas(records.get(2), "{type: shuffle.mapper, seq: 2, attemptId: 1, won: false}");
    assertHas(records.get(3), "{type: shuffle.reader, seq: 3, partitionId: 1, endMapIndex: 2147483647, crc32: -1,"
        + "bytesWritten: '9223372036854775807', upstream: {ok: true, message: '0'}}");
    assertHas(records.get(4), "{type: shuffle.expired, seq: 4}");
    assertHas(records.get(5), "{type: shuffle.reader, seq: 5, upstream: {ok: false, message: mismatch}}");
    assertHas(server.last("shuffle.progress"), "{shuffleId: 5, records: 6}");
  }

  @Test
  void namesItselfAndSignsOff() throws Exception {
    String output = run("mapperBeforeRegistration");
    assertHas(server.last("agent.heartbeat"), "{name: 'app 1', kind: jvm, intervalSeconds: 30, dropped: 0, signOff: true}");
    assertEquals("app%201", server.lastHeaders.getFirst("Shufflewatch-Source"));
    assertEquals("Bearer " + AttachedJob.TOKEN, server.lastHeaders.getFirst("Authorization"));
    assertFalse(output.contains(AttachedJob.TOKEN));
  }

  @Test
  void registersOnceAndFirstWhenAMapperComesBeforeTheRegistration() throws Exception {
    run("mapperBeforeRegistration");
    assertEquals(2, numbered().size());
    assertHas(numbered().get(0), "{type: shuffle.registered, seq: 0, partitionType: MAP}");
    assertNull(numbered().get(0).get("numPartitions"));
    assertNull(numbered().get(0).get("appShuffleId"));
  }

  @Test
  void reportsCallsThatThrowAndLetsTheExceptionThrough() throws Exception {
    String output = run("throwing");
    assertTrue(output.contains("caught IllegalStateException") && output.contains("caught ArrayIndexOutOf"), output);
    assertHas(server.last("shuffle.reader"),
        "{upstream: {ok: false, message: 'java.lang.IllegalStateException: no such partition'}}");
    assertNull(server.ofType("shuffle.mapper").get(0).get("won"));
    assertHas(server.last("shuffle.mapper"), "{shuffleId: 7, won: false}");
  }

  @Test
  void numbersRacingReadsAsTheyWereApplied() throws Exception {
    run("racingReads");
    assertEquals(Jobs.RACING_READS, numbered().size());
    for (JsonObject read : numbered()) {
      assertEquals(read.getAsJsonObject("upstream").get("message").getAsInt(), read.get("seq").getAsInt());
    }
  }

  @Test
  void keepsItsOwnFaultFromTheJobAndTellsTheServer() throws Exception {
    assertTrue(run("unreadableCall").contains("answer mismatch"));
    assertEquals(1, server.last("agent.heartbeat").getAsJsonArray("problems").size());
  }

  @Test
  void printsInsteadOfSendingInADryRun() throws Exception {
    String output = new AttachedJob("url=" + server.url() + ",dryRun", "rerunShuffle").finish();
    assertTrue(output.contains("\"type\":\"shuffle.expired\""), output);
    assertEquals(0, server.requests.get());
  }

  @Test
  void staysOutWithOneLineWhenTheFlagIsWrong() throws Exception {
    String output = new AttachedJob("url=" + server.url() + ",token=misplaced", "rerunShuffle").finish();
    assertTrue(output.matches("\\[shufflewatch] Not reporting: JVM flags are shown .*\\Rjob done\\R"), output);
    assertFalse(output.contains("misplaced"));
    assertEquals(0, server.requests.get());
  }

  @Test
  void holdsOnlyJava8ClassesUnderItsOwnPackage() throws Exception {
    try (JarFile jar = new JarFile("target/shufflewatch-agent.jar")) {
      for (String name : jar.stream().map(Object::toString).filter(entry -> entry.endsWith(".class")).collect(toList())) {
        DataInputStream header = new DataInputStream(jar.getInputStream(jar.getEntry(name)));
        int majorVersion = (int) (header.readLong() & 0xffff);
        assertTrue(name.startsWith("shufflewatch/") && majorVersion <= 52, name);
      }
    }
  }

  private String run(String job) throws Exception {
    return new AttachedJob("url=" + server.url() + ",cluster=east,flushSeconds=50", job).finish();
  }

  private List<JsonObject> numbered() {
    return server.accepted.stream()
        .filter(record -> record.has("seq"))
        .sorted(Comparator.comparingInt(record -> record.get("seq").getAsInt()))
        .collect(toList());
  }

  private static void assertHas(JsonObject record, String expectedFields) {
    JsonParser.parseString(expectedFields).getAsJsonObject().asMap()
        .forEach((name, value) -> assertEquals(value, record.get(name), name + " of " + record));
  }
}
