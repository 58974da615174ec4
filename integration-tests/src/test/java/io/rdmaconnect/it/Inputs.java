package io.rdmaconnect.it;

import static java.util.stream.Collectors.joining;

import java.util.Base64;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of files for {@code send --format bytes --input}. */
final class Inputs {
  private Inputs() {}

  /** One line for each message. A null is a tombstone. */
  static String ofBytes(Stream<byte @Nullable []> messages) {
    return messages
        .map(
            bytes -> bytes == null ? "null" : '"' + Base64.getEncoder().encodeToString(bytes) + '"')
        .map(value -> "{\"value\":" + value + "}\n")
        .collect(joining());
  }

  static String ofSizes(Integer... sizes) {
    return ofBytes(Stream.of(sizes).map(byte[]::new));
  }
}
