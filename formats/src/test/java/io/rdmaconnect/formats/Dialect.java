package io.rdmaconnect.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A format with options, and the samples that it can hold exactly. */
record Dialect(String format, String types, int valueBits, int sequenceBits, Time time) {
  enum Time {
    NONE,
    MILLIS,
    UNSIGNED_32,
    ANY
  }

  static final List<Dialect> ALL =
      List.of(
          new Dialect("villas.infiniband", "fibc", 64, 64, Time.ANY),
          new Dialect("villas.binary", "fi", 32, 32, Time.UNSIGNED_32),
          new Dialect(
              "villas.web source_index=200 validate_source_index=true",
              "fi",
              32,
              32,
              Time.UNSIGNED_32),
          new Dialect("villas.human", "fibc", 64, 64, Time.UNSIGNED_32),
          new Dialect("villas.human header=false delimiter=;", "fibc", 64, 64, Time.UNSIGNED_32),
          new Dialect("json", "fibc", 64, 64, Time.ANY),
          new Dialect("json indent=2 compact=true", "fibc", 64, 64, Time.ANY),
          new Dialect("json.kafka", "fibc", 64, 64, Time.MILLIS),
          new Dialect(
              "json.kafka indent=1 schema={\"a\":[\"\\\",\"]}", "fibc", 64, 64, Time.MILLIS),
          new Dialect("jsonl", "fibc", 64, 64, Time.ANY),
          new Dialect("csv", "fibc", 64, 64, Time.ANY),
          new Dialect(
              "csv separator=: comment_prefix=% skip_first_line=true", "fibc", 64, 64, Time.ANY),
          new Dialect("csv separator=space", "fibc", 64, 64, Time.ANY),
          new Dialect("tsv", "fibc", 64, 64, Time.ANY),
          new Dialect("raw", "fibc", 32, 0, Time.NONE),
          new Dialect("raw bits=8", "ib", 8, 0, Time.NONE),
          new Dialect("raw bits=16 endianess=big", "ib", 16, 0, Time.NONE),
          new Dialect("raw bits=64 fake=true", "fibc", 64, 64, Time.ANY),
          new Dialect("gtnet fake=true", "fibc", 32, 32, Time.UNSIGNED_32),
          new Dialect("opal.asyncip dev_id=-3", "fib", 32, 32, Time.NONE),
          new Dialect("protobuf", "fibc", 64, 64, Time.UNSIGNED_32),
          new Dialect("avro", "fibc", 64, 64, Time.ANY));

  private static final double[] ODD_FLOATS = {
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    -0.0,
    0,
    1,
    1e22,
    Double.MIN_VALUE,
    Double.MAX_VALUE
  };
  private static final long[] ODD_INTEGERS = {0, -1, Long.MIN_VALUE, Long.MAX_VALUE};
  private static final List<String> NAMES =
      List.of("U a", "1st", "Δf\\, \"raw\"", "offset", "Timestamp", "x\\:y");

  /** A signal list: none, unnamed, or with awkward names. */
  String signals(Random random) {
    int form = random.nextInt(types.contains("f") ? 3 : 2);
    List<String> parts = new ArrayList<>();
    for (int i = 1 + random.nextInt(NAMES.size()); i > 0 && form < 2; i--) {
      char type = types.charAt(random.nextInt(types.length()));
      parts.add(form == 0 ? "" + type : NAMES.get(i - 1) + ":" + type + (i % 2 == 0 ? ":m/s" : ""));
    }
    return String.join(form == 0 ? "" : ",", parts);
  }

  List<Sample> samples(Signals signals, int count, Random random) {
    int values = signals.isDeclared() ? signals.size() : 1 + random.nextInt(70);
    List<Sample> samples = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      Sample sample =
          Codecs.sample(
              sequenceBits == 0 ? n : integer(random) >>> (64 - sequenceBits), time(random));
      for (int i = 0; i < values; i++) {
        switch (signals.type(i)) {
          case FLOAT -> sample.addFloat(real(random, valueBits));
          case INTEGER -> sample.addInteger(integer(random) >> (64 - valueBits));
          case BOOLEAN -> sample.addBoolean(random.nextBoolean());
          case COMPLEX -> sample.addComplex(real(random, 32), real(random, 32));
        }
      }
      samples.add(sample);
    }
    return samples;
  }

  private long time(Random random) {
    return switch (time) {
      case NONE -> 0;
      case MILLIS -> integer(random) / 1_000_000 * 1_000_000;
      case UNSIGNED_32 -> random.nextLong((1L << 32) * 1_000_000_000);
      case ANY -> integer(random);
    };
  }

  private static long integer(Random random) {
    return random.nextInt(4) == 0
        ? ODD_INTEGERS[random.nextInt(ODD_INTEGERS.length)]
        : random.nextLong() >> random.nextInt(64);
  }

  private static double real(Random random, int bits) {
    double value =
        switch (random.nextInt(3)) {
          case 0 -> ODD_FLOATS[random.nextInt(ODD_FLOATS.length)];
          case 1 -> random.nextGaussian() * 325;
          default -> Double.longBitsToDouble(random.nextLong());
        };
    // Text keeps no NaN's payload.
    return Double.isNaN(value) ? Double.NaN : bits == 64 ? value : (float) value;
  }
}
