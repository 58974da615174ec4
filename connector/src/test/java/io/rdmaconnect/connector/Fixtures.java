package io.rdmaconnect.connector;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/** Configs, samples and metrics, as the tests of every package need them. */
public final class Fixtures {
  private Fixtures() {}

  /** The base with {@code key=value} pairs laid over it. */
  public static Map<String, String> config(Map<String, String> base, String... pairs) {
    Map<String, String> config = new HashMap<>(base);
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      config.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
    return config;
  }

  public static String[] with(String[] first, String... then) {
    return Stream.concat(Stream.of(first), Stream.of(then)).toArray(String[]::new);
  }

  public static Sample sample(long sequence) {
    return new Sample()
        .setSequence(sequence)
        .setOriginNanos(1_000_000_007L)
        .addFloat((double) (sequence % 1000) + 0.5);
  }

  /** One message in this format, of a sample for each sequence. */
  public static byte[] message(String format, long... sequences) {
    var batch = new SampleBatch();
    for (long sequence : sequences) {
      batch.add().copyFrom(sample(sequence));
    }
    var bytes = new ByteSink();
    FormatSettings.of(format, "").newCodec().encode(batch, bytes);
    return bytes.toByteArray();
  }

  public static byte[] frame(long sequence) {
    return message("villas.infiniband", sequence);
  }

  public static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  public static String text(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  public static Object attribute(String properties, String attribute) {
    try {
      return ManagementFactory.getPlatformMBeanServer()
          .getAttribute(new ObjectName("io.rdmaconnect:" + properties), attribute);
    } catch (JMException e) {
      throw new AssertionError(e);
    }
  }

  public static Set<ObjectName> beans() {
    try {
      return ManagementFactory.getPlatformMBeanServer()
          .queryNames(new ObjectName("io.rdmaconnect:*"), null);
    } catch (JMException e) {
      throw new AssertionError(e);
    }
  }
}
