package io.rdmaconnect.lab.bench.agent;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;

/** Named values: a job for an agent, or its result. Each change makes a copy. */
public record Terms(Map<String, String> values) {
  public static final Terms NONE = new Terms(Map.of());

  public Terms with(String name, Object value) {
    return with(new Terms(Map.of(name, value.toString())));
  }

  public Terms with(Terms more) {
    Map<String, String> joined = new TreeMap<>(values);
    joined.putAll(more.values);
    return new Terms(joined);
  }

  Terms without(String name) {
    Map<String, String> rest = new TreeMap<>(values);
    rest.remove(name);
    return new Terms(rest);
  }

  /** Adds a histogram of nanoseconds. */
  public Terms withLatencies(Histogram nanos) {
    ByteBuffer bytes = ByteBuffer.allocate(nanos.getNeededByteBufferCapacity());
    int length = nanos.encodeIntoCompressedByteBuffer(bytes);
    return with(
        "latencies", Base64.getEncoder().encodeToString(Arrays.copyOf(bytes.array(), length)));
  }

  public Histogram latencies() {
    try {
      byte[] bytes = Base64.getDecoder().decode(text("latencies"));
      return Histogram.decodeFromCompressedByteBuffer(ByteBuffer.wrap(bytes), 0);
    } catch (DataFormatException e) {
      throw new IllegalStateException("An agent sent a broken histogram.", e);
    }
  }

  /** The values whose names start with the prefix, under the rest of their names. */
  Map<String, Object> under(String prefix) {
    Map<String, Object> found = new TreeMap<>();
    values.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), value);
          }
        });
    return found;
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public String text(String name) {
    return Objects.requireNonNull(values.get(name), () -> name + " is missing from " + values);
  }

  public double decimal(String name) {
    return Double.parseDouble(text(name));
  }

  public long number(String name) {
    return Long.parseLong(text(name));
  }

  public long number(String name, long fallback) {
    return has(name) ? number(name) : fallback;
  }

  void writeTo(Socket socket) throws IOException {
    var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    out.writeByte(values.size());
    for (Map.Entry<String, String> each : values.entrySet()) {
      out.writeUTF(each.getKey());
      out.writeUTF(each.getValue());
    }
    out.flush();
  }

  static Terms readFrom(Socket socket) throws IOException {
    var in = new DataInputStream(socket.getInputStream());
    Map<String, String> values = new TreeMap<>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      values.put(in.readUTF(), in.readUTF());
    }
    return new Terms(values);
  }
}
