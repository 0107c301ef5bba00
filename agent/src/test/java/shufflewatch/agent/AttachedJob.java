package shufflewatch.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** One of {@link Jobs}, running with the built jar attached. */
final class AttachedJob {
  static final String TOKEN = "secret-token";
  private static final int PATIENCE_SECONDS = 60;

  private final Process process;
  private final Path log = Files.createTempFile(Paths.get("target"), "job", ".log");

  AttachedJob(String options, String job) throws IOException {
    String java = Paths.get(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder = new ProcessBuilder(java, "-XX:TieredStopAtLevel=1",
        "-javaagent:target/shufflewatch-agent.jar=" + options, "-cp", "target/test-classes", Jobs.class.getName(), job);
    builder.environment().keySet().removeIf(name -> name.startsWith("SHUFFLEWATCH_"));
    builder.environment().put("SHUFFLEWATCH_TOKEN", TOKEN);
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  static void await(Callable<Boolean> condition) throws Exception {
    for (int tries = 0; !condition.call(); tries++) {
      assertTrue(tries < PATIENCE_SECONDS * 50, "gave up waiting");
      Thread.sleep(20);
    }
  }

  String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  /** Lets the job end, checks that it succeeded, and gives its output. */
  String finish() throws Exception {
    process.getOutputStream().close();
    boolean ended = process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
    process.destroyForcibly();
    assertTrue(ended && output().contains("job done"), output());
    assertEquals(0, process.exitValue());
    return output();
  }
}
