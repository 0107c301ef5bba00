package shufflewatch.agent;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;

/** One record for the server. It holds its values as they came, and is encoded only on the sending thread. */
final class Report {
  private static final int BYTES_PER_FIELD = 64;

  private final Map<String, Object> fields = new LinkedHashMap<>();
  private long weight;
  private Shuffle shuffle;

  static Report of(String type, String cluster) {
    return new Report().with("type", type).with("cluster", cluster);
  }

  /** Cuts text to a length, between characters. */
  static String shorten(String text, int length) {
    if (text.length() <= length) return text;
    return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
  }

  /** Adds a field, unless its value is null. */
  Report with(String name, Object value) {
    if (value == null) return this;
    fields.put(name, value);
    weight += BYTES_PER_FIELD + weightOf(value);
    return this;
  }

  Report about(Shuffle subject) {
    shuffle = subject;
    return with("shuffleId", subject.id);
  }

  /** Null for a record about no one shuffle. */
  Shuffle shuffle() {
    return shuffle;
  }

  /** About the bytes of heap that this holds. */
  long weight() {
    return weight;
  }

  String toJson() throws IOException {
    StringWriter text = new StringWriter();
    writeTo(new JsonWriter(text));
    return text.toString();
  }

  private void writeTo(JsonWriter json) throws IOException {
    json.beginObject();
    for (Map.Entry<String, Object> field : fields.entrySet()) write(json.name(field.getKey()), field.getValue());
    json.endObject();
  }

  private static void write(JsonWriter json, Object value) throws IOException {
    if (value instanceof Report) {
      ((Report) value).writeTo(json);
    } else if (value instanceof Number) {
      json.value(((Number) value).longValue());
    } else if (value instanceof Boolean) {
      json.value((boolean) value);
    } else if (value instanceof int[] || value instanceof long[]) {
      json.jsonValue('"' + Base64.getEncoder().encodeToString(pack(value)) + '"');
    } else if (value instanceof Iterable) {
      json.beginArray();
      for (Object item : (Iterable<?>) value) write(json, item);
      json.endArray();
    } else {
      json.value((String) value);
    }
  }

  private static byte[] pack(Object array) {
    ByteBuffer packed = ByteBuffer.allocate((int) weightOf(array)).order(ByteOrder.LITTLE_ENDIAN);
    if (array instanceof int[]) packed.asIntBuffer().put((int[]) array);
    else packed.asLongBuffer().put((long[]) array);
    return packed.array();
  }

  private static long weightOf(Object value) {
    if (value instanceof int[]) return (long) Integer.BYTES * ((int[]) value).length;
    if (value instanceof long[]) return (long) Long.BYTES * ((long[]) value).length;
    if (value instanceof String) return ((String) value).length();
    return value instanceof Report ? ((Report) value).weight : 0;
  }
}
