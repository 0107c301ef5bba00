package shufflewatch.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;

/** An ingest endpoint on loopback that keeps what it accepts. */
final class FakeServer implements AutoCloseable {
  final List<JsonObject> accepted = new CopyOnWriteArrayList<>();
  final AtomicInteger requests = new AtomicInteger();
  volatile ToIntFunction<List<JsonObject>> status = records -> 200;
  /** Records of this type are rejected one by one. */
  volatile String rejectedType;
  volatile Headers lastHeaders;
  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

  FakeServer() throws IOException {
    server.createContext("/api/v1/ingest", this::ingest);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  List<JsonObject> ofType(String type) {
    return accepted.stream().filter(record -> record.get("type").getAsString().equals(type)).collect(toList());
  }

  JsonObject last(String type) {
    List<JsonObject> records = ofType(type);
    return records.get(records.size() - 1);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void ingest(HttpExchange exchange) throws IOException {
    List<JsonObject> records = new BufferedReader(new InputStreamReader(exchange.getRequestBody(), UTF_8)).lines()
        .map(line -> JsonParser.parseString(line).getAsJsonObject())
        .collect(toList());
    lastHeaders = exchange.getRequestHeaders();
    requests.incrementAndGet();
    int code = status.applyAsInt(records);
    List<String> rejected = new CopyOnWriteArrayList<>();
    for (int index = 0; code == 200 && index < records.size(); index++) {
      if (records.get(index).get("type").getAsString().equals(rejectedType)) {
        rejected.add("{\"index\":" + index + ",\"pointer\":\"#/time\",\"detail\":\"is too far ahead\"}");
      } else {
        accepted.add(records.get(index));
      }
    }
    byte[] reply = ("{\"rejected\":" + rejected + "}").getBytes(UTF_8);
    exchange.sendResponseHeaders(code, reply.length);
    exchange.getResponseBody().write(reply);
    exchange.close();
  }
}
