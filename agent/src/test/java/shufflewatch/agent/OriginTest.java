package shufflewatch.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import org.junit.jupiter.api.Test;

class OriginTest {
  @Test
  void cutsALongNameBetweenCharacters() throws Exception {
    String start = String.join("", Collections.nCopies(511, "x"));
    assertEquals("{\"appName\":\"" + start + "\"}", jsonOf(start + "\uD83D\uDE00 and more"));
  }

  @Test
  void leavesOutWhatTheServerCannotStore() throws Exception {
    assertEquals("{}", jsonOf(" "));
    assertEquals("{\"appName\":\"a \\\"b\\\"\"}", jsonOf("a\0\"b\""));
  }

  private static String jsonOf(String name) throws Exception {
    return new Origin(null, name, null).addTo(new Report()).toJson();
  }
}
