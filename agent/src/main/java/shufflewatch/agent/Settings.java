package shufflewatch.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;

/** The agent's options: from the flag, else from the environment, else the default. */
final class Settings {
  private static final String OPTIONS = "url, cluster, tokenFile, queueMb, flushSeconds and dryRun";
  private static final int MAX_NAME_LENGTH = 512;

  final URL ingestUrl;
  final String cluster;
  final long queueBytes;
  final long flushMillis;
  final boolean dryRun;
  private final Path tokenFile;
  private final String token;

  private Settings(Map<String, String> flag, Map<String, String> environment) {
    String url = first(flag.remove("url"), environment.get("SHUFFLEWATCH_URL"), "http://127.0.0.1:3000");
    String file = first(flag.remove("tokenFile"), environment.get("SHUFFLEWATCH_TOKEN_FILE"), "");
    ingestUrl = ingestUrl(url);
    cluster = first(flag.remove("cluster"), environment.get("SHUFFLEWATCH_CLUSTER"), "default");
    queueBytes = (long) number(flag, "queueMb", 32, 1, 4096) << 20;
    flushMillis = number(flag, "flushSeconds", 3, 0, 600) * 1000L;
    dryRun = onOrOff(flag, "dryRun");
    tokenFile = file.isEmpty() ? null : Paths.get(file);
    token = environment.getOrDefault("SHUFFLEWATCH_TOKEN", "").trim();

    require(!flag.containsKey("token"),
        "JVM flags are shown in Spark's and Flink's UI, so give the token in SHUFFLEWATCH_TOKEN or with tokenFile=.");
    // The unknown option is not repeated: it may be a misplaced token.
    require(flag.isEmpty(), "the flag has an unknown option. The options are " + OPTIONS + ", as name=value,name=value.");
    require(cluster.length() <= MAX_NAME_LENGTH, "cluster must have at most " + MAX_NAME_LENGTH + " characters.");
    require(dryRun || tokenFile != null || !token.isEmpty(),
        "there is no token. Set SHUFFLEWATCH_TOKEN, or name a file that holds one with tokenFile=.");
  }

  /** @throws IllegalArgumentException with a sentence for the user */
  static Settings parse(String options, Map<String, String> environment) {
    Map<String, String> flag = new HashMap<>();
    for (String option : first(options, null, "").split(",")) {
      String[] nameAndValue = option.split("=", 2);
      String name = nameAndValue[0].trim();
      if (name.isEmpty()) continue;
      require(nameAndValue.length == 2 || name.equals("dryRun"), "write the flag's options as name=value,name=value.");
      flag.put(name, nameAndValue.length == 2 ? nameAndValue[1].trim() : "true");
    }
    return new Settings(flag, environment);
  }

  /** Reads the file each time, so that a token can be replaced under a running job. */
  String token() throws IOException {
    String text = tokenFile == null ? token : readTokenFile();
    // The JDK would quote a bad header value, token and all, in its exception.
    if (!text.matches("[!-~]+")) {
      throw new IOException((tokenFile == null ? "SHUFFLEWATCH_TOKEN" : tokenFile)
          + " must hold the token alone, on one line, as ASCII or UTF-8");
    }
    return text;
  }

  private String readTokenFile() throws IOException {
    try {
      return new String(Files.readAllBytes(tokenFile), UTF_8).replace("\uFEFF", "").trim();
    } catch (IOException unreadable) {
      throw new IOException("cannot read the token file: " + unreadable, unreadable);
    }
  }

  private static URL ingestUrl(String base) {
    String advice = "url must be the server's address, such as https://shufflewatch.example.com, with no user or query.";
    try {
      URL url = new URI(base.replaceAll("(/api/v1(/ingest)?)?/*$", "") + "/api/v1/ingest").toURL();
      require(url.getProtocol().matches("https?") && !url.getHost().isEmpty() && url.getPort() <= 65535, advice);
      require(url.getUserInfo() == null && url.getQuery() == null && url.getRef() == null, advice);
      return url;
    } catch (URISyntaxException | MalformedURLException | IllegalArgumentException malformed) {
      throw new IllegalArgumentException(advice, malformed);
    }
  }

  private static int number(Map<String, String> flag, String name, int fallback, int least, int most) {
    String text = first(flag.remove(name), null, String.valueOf(fallback));
    int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    require(value >= least && value <= most, name + " must be a whole number from " + least + " to " + most + ".");
    return value;
  }

  private static boolean onOrOff(Map<String, String> flag, String name) {
    String text = first(flag.remove(name), null, "false");
    require(text.equals("true") || text.equals("false"), name + " must be true or false.");
    return text.equals("true");
  }

  private static String first(String fromFlag, String fromEnvironment, String fallback) {
    if (fromFlag != null && !fromFlag.isEmpty()) return fromFlag;
    return fromEnvironment == null || fromEnvironment.trim().isEmpty() ? fallback : fromEnvironment.trim();
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) throw new IllegalArgumentException(otherwise);
  }
}
