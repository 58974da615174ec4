package io.rdmaconnect.lab.bench;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** How samples lie in Kafka. */
enum Encoding {
  /** The frame as it is, which leaves the worker least to do. */
  BYTES,
  /** A Struct through the stock {@code JsonConverter}, with no schema. */
  JSON,
  /** A Struct through {@code RegistryAvroConverter}. Only blocks are read. */
  AVRO;

  /** Confluent's magic byte and the schema's id. */
  private static final int AVRO_PREFIX_BYTES = 5;

  private static final byte[] SEQUENCE = "\"sequence\":".getBytes(StandardCharsets.US_ASCII);

  private static final byte[] SAMPLE_COUNT =
      "\"sample_count\":".getBytes(StandardCharsets.US_ASCII);

  String label() {
    return switch (this) {
      case BYTES -> "bytes";
      case JSON -> "JSON";
      case AVRO -> "Avro";
    };
  }

  ConnectorConfig applyTo(Rig rig, ConnectorConfig config) {
    return switch (this) {
      case BYTES -> config.ofBytes();
      case JSON -> config;
      case AVRO ->
          config
              .with("value.converter", "io.rdmaconnect.connector.avro.RegistryAvroConverter")
              .with("value.converter.schema.registry.url", rig.registryUrl());
    };
  }

  /**
   * Checks that a record's samples are numbered from {@code next}, and returns the number after.
   */
  long check(byte[] value, long next) {
    return switch (this) {
      case BYTES -> expect(next, Bytes.getLong(value, 0));
      case JSON -> checkJson(value, next);
      case AVRO -> checkAvro(value, next);
    };
  }

  private static long checkAvro(byte[] value, long next) {
    BinaryDecoder in =
        DecoderFactory.get()
            .binaryDecoder(value, AVRO_PREFIX_BYTES, value.length - AVRO_PREFIX_BYTES, null);
    try {
      expect(next, in.readLong());
      // Two times come before the count.
      in.readLong();
      in.readLong();
      return next + in.readInt();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long checkJson(byte[] value, long next) {
    long after = next;
    for (int at = 0; at < value.length; at++) {
      if (value[at] == '{' && startsAt(value, at + 1, SEQUENCE)) {
        after = expect(after, numberAt(value, at + 1 + SEQUENCE.length));
      } else if (value[at] == '"' && startsAt(value, at, SAMPLE_COUNT)) {
        return next + numberAt(value, at + SAMPLE_COUNT.length);
      }
    }
    return after;
  }

  private static boolean startsAt(byte[] value, int at, byte[] name) {
    return at + name.length < value.length
        && Arrays.equals(value, at, at + name.length, name, 0, name.length);
  }

  private static long numberAt(byte[] value, int start) {
    long number = 0;
    for (int at = start; value[at] != ','; at++) {
      number = 10 * number + value[at] - '0';
    }
    return number;
  }

  private static long expect(long next, long sequence) {
    if (sequence != next) {
      throw new IllegalStateException(
          "The topic holds sample " + sequence + " in place of " + next + ".");
    }
    return next + 1;
  }
}
