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
  /** A Struct through {@code RegistryAvroConverter}. Only records of several samples are read. */
  AVRO;

  /** Confluent's magic byte and the schema's id. */
  private static final int AVRO_PREFIX_BYTES = 5;

  private static final byte[] SEQUENCE = "\"sequence\":".getBytes(StandardCharsets.US_ASCII);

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
    long after = next;
    try {
      for (long left = in.readArrayStart(); left > 0; left--) {
        after = expect(after, in.readLong());
        // Two times, and then the values.
        in.readLong();
        in.readLong();
        for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
          in.skipFixed((int) block * Double.BYTES);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return after;
  }

  private static long checkJson(byte[] value, long next) {
    long after = next;
    for (int at = 0; at + SEQUENCE.length < value.length; at++) {
      if (value[at] == '{'
          && Arrays.equals(value, at + 1, at + 1 + SEQUENCE.length, SEQUENCE, 0, SEQUENCE.length)) {
        long sequence = 0;
        for (at += 1 + SEQUENCE.length; value[at] != ','; at++) {
          sequence = 10 * sequence + value[at] - '0';
        }
        after = expect(after, sequence);
      }
    }
    return after;
  }

  private static long expect(long next, long sequence) {
    if (sequence != next) {
      throw new IllegalStateException(
          "The topic holds sample " + sequence + " in place of " + next + ".");
    }
    return next + 1;
  }
}
