package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Short ways to drive a codec in a test. */
final class Codecs {
  private Codecs() {}

  /** Options are written as in {@code "raw bits=64 fake=true"}. */
  static SampleCodec codec(String formatAndOptions, String signals) {
    return settings(formatAndOptions, signals).newCodec();
  }

  /** Flags are written as on the command line, and a value may have spaces. */
  static FileOptions fileOptions(String flags, List<String> warnings) {
    Map<String, String> given = new HashMap<>();
    for (String flag : flags.split(" (?=--)", -1)) {
      if (!flag.isEmpty()) {
        given.put(flag.replaceFirst(" .*", ""), flag.replaceFirst("\\S+ ?", ""));
      }
    }
    return FileOptions.parse(given, warnings::add);
  }

  static FormatSettings settings(String formatAndOptions, String signals) {
    List<String> words = List.of(formatAndOptions.split(" "));
    Map<String, String> config =
        new HashMap<>(Map.of("format", words.getFirst(), "signals", signals));
    for (String option : words.subList(1, words.size())) {
      int equals = option.indexOf('=');
      config.put("format." + option.substring(0, equals), option.substring(equals + 1));
    }
    return FormatSettings.parse(config);
  }

  static Sample sample(long sequence, long originNanos) {
    return new Sample().setSequence(sequence).setOriginNanos(originNanos);
  }

  static byte[] encode(SampleCodec codec, List<Sample> samples) {
    SampleBatch batch = new SampleBatch();
    samples.forEach(sample -> batch.add().copyFrom(sample));
    ByteSink out = new ByteSink();
    codec.encode(batch, out);
    return out.toByteArray();
  }

  /** Decodes from the middle of a larger array, so that a codec which strays is found out. */
  static List<Sample> decode(SampleCodec codec, byte[] message) {
    byte[] padded = new byte[message.length + 10];
    Arrays.fill(padded, (byte) '7');
    System.arraycopy(message, 0, padded, 3, message.length);
    SampleBatch batch = new SampleBatch();
    codec.decode(padded, 3, message.length, batch);
    return IntStream.range(0, batch.size()).mapToObj(batch::get).toList();
  }

  static byte[] write(SampleCodec codec, List<Sample> samples) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    SampleWriter writer = codec.writer(file);
    for (Sample sample : samples) {
      writer.write(sample);
    }
    writer.finish();
    return file.toByteArray();
  }

  /** Reads through a stream that gives a few bytes at a time, as a pipe may. */
  static List<Sample> read(SampleCodec codec, byte[] file) throws IOException {
    SampleReader reader =
        codec.reader(
            new ByteArrayInputStream(file) {
              @Override
              public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1 + pos % 23));
              }
            });
    return readAll(reader);
  }

  static List<Sample> readAll(SampleReader reader) throws IOException {
    List<Sample> samples = new ArrayList<>();
    for (Sample sample = new Sample(); reader.read(sample); sample = new Sample()) {
      samples.add(sample);
    }
    return samples;
  }

  static List<Sample> read(SampleCodec codec, String file) throws IOException {
    return read(codec, file.getBytes(UTF_8));
  }
}
