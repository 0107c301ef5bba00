package shufflewatch.agent;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private final Map<String, String> environment = new HashMap<>(Collections.singletonMap("SHUFFLEWATCH_TOKEN", "abc\n"));

  @Test
  void prefersTheFlagToTheEnvironment() throws IOException {
    assertEquals("default", Settings.parse(null, environment).cluster);
    environment.put("SHUFFLEWATCH_CLUSTER", "west");
    assertEquals("west", Settings.parse("", environment).cluster);
    assertEquals("east", Settings.parse(" cluster = east ,", environment).cluster);
    assertEquals("abc", Settings.parse(null, environment).token());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/", "/api/v1", "/api/v1/ingest/"})
  void takesTheAddressAsPeopleWriteIt(String ending) {
    Settings settings = Settings.parse("url=https://example.test/watch" + ending, environment);
    assertEquals("https://example.test/watch/api/v1/ingest", settings.ingestUrl.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "token=hunter2, SHUFFLEWATCH_TOKEN",
    "hunter2, name=value",
    "hunter2=, unknown option",
    "url=example.test:3000, url must be",
    "url=file:///tmp/x, url must be",
    "url=https://me:hunter2@example.test, url must be",
    "queueMb=0, from 1 to 4096",
    "flushSeconds=soon, from 0 to 600",
    "dryRun=yes, true or false"
  })
  void namesWhatIsWrongWithoutRepeatingIt(String flag, String advice) {
    String message = assertThrows(IllegalArgumentException.class, () -> Settings.parse(flag, environment)).getMessage();
    assertTrue(message.contains(advice), message);
    assertFalse(message.contains("hunter2"));
  }

  @Test
  void needsAToken() {
    assertThrows(IllegalArgumentException.class, () -> Settings.parse("", Collections.emptyMap()));
  }

  @Test
  void readsTheTokenFileAnewHoweverItWasSaved(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("token");
    Settings settings = Settings.parse("tokenFile=" + file, environment);
    assertTrue(assertThrows(IOException.class, settings::token).getMessage().contains(file.toString()));
    for (String saved : new String[] {"one", "one\n", "\uFEFFone\r\n\r\n", "  one\t"}) {
      Files.write(file, saved.getBytes(UTF_8));
      assertEquals("one", settings.token());
    }
    for (byte[] unusable : new byte[][] {{}, "hunter2\ntwo".getBytes(UTF_8), "hunter2".getBytes(UTF_16)}) {
      Files.write(file, unusable);
      assertFalse(assertThrows(IOException.class, settings::token).getMessage().contains("hunter2"));
    }
  }
}
