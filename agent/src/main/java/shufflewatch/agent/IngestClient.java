package shufflewatch.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

/** One request to {@code POST /api/v1/ingest}. */
final class IngestClient {
  private static final int CONNECT_TIMEOUT_MILLIS = 5_000;
  private static final int READ_TIMEOUT_MILLIS = 60_000;

  /** The server is there, and asks for the same body again later. */
  static final class Busy extends IOException {
    private static final long serialVersionUID = 1;
    final long retryAfterMillis;

    Busy(int status, int retryAfterSeconds) {
      super("the server is busy (HTTP " + status + ")");
      retryAfterMillis = retryAfterSeconds * 1000L;
    }
  }

  /** The reports that sending again would not help, and why. */
  static final class Refused {
    final List<Report> reports = new ArrayList<>();
    String reason;
  }

  private final Settings settings;
  private final String source;

  IngestClient(Settings settings, String source) {
    this.settings = settings;
    this.source = source;
  }

  /** @throws IOException when the same reports should be sent again */
  Refused post(List<Report> reports) throws IOException {
    if (settings.dryRun) {
      for (Report report : reports) Log.line(report.toJson());
      return new Refused();
    }
    HttpURLConnection connection = open();
    try (OutputStream body = connection.getOutputStream()) {
      for (Report report : reports) {
        body.write(report.toJson().getBytes(UTF_8));
        body.write('\n');
      }
    }
    int status = connection.getResponseCode();
    try (InputStream reply = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      switch (status) {
        case 200:
        case 422:
          return readRejections(reply, reports);
        case 413:
          return postInHalves(reports);
        case 429:
        case 503:
          throw new Busy(status, connection.getHeaderFieldInt("Retry-After", 0));
        case 401:
        case 403:
          throw new IOException("the server does not accept the token for ingest (HTTP " + status + ")");
        default:
          throw new IOException("the answer was HTTP " + status);
      }
    }
  }

  private HttpURLConnection open() throws IOException {
    HttpURLConnection connection = (HttpURLConnection) settings.ingestUrl.openConnection();
    connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
    connection.setReadTimeout(READ_TIMEOUT_MILLIS);
    // A redirect would turn the POST into a GET, and could take the token elsewhere.
    connection.setInstanceFollowRedirects(false);
    connection.setDoOutput(true);
    connection.setRequestProperty("Authorization", "Bearer " + settings.token());
    connection.setRequestProperty("Accept", "application/json");
    connection.setRequestProperty("Content-Type", "application/x-ndjson");
    connection.setRequestProperty("Shufflewatch-Source", URLEncoder.encode(source, "UTF-8").replace("+", "%20"));
    return connection;
  }

  /** A proxy may allow smaller bodies than the server does. Whatever is sent twice counts once. */
  private Refused postInHalves(List<Report> reports) throws IOException {
    Refused refused = new Refused();
    int half = reports.size() / 2;
    if (half == 0) {
      refused.reports.addAll(reports);
      refused.reason = "one report is larger than the server, or a proxy before it, allows (HTTP 413)";
      return refused;
    }
    for (Refused part : new Refused[] {post(reports.subList(0, half)), post(reports.subList(half, reports.size()))}) {
      refused.reports.addAll(part.reports);
      if (part.reason != null) refused.reason = part.reason;
    }
    return refused;
  }

  private static Refused readRejections(InputStream reply, List<Report> reports) throws IOException {
    try (Reader json = new InputStreamReader(reply, UTF_8)) {
      JsonArray rejected = JsonParser.parseReader(json).getAsJsonObject().getAsJsonArray("rejected");
      Refused refused = new Refused();
      for (int i = 0; i < rejected.size(); i++) {
        JsonObject rejection = rejected.get(i).getAsJsonObject();
        refused.reports.add(reports.get(rejection.get("index").getAsInt()));
        refused.reason = rejection.get("pointer").getAsString() + " " + rejection.get("detail").getAsString();
      }
      return refused;
    } catch (RuntimeException unexpected) {
      throw new IOException("the answer is not from a shufflewatch server", unexpected);
    }
  }
}
