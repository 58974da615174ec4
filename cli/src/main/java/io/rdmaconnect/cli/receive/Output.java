package io.rdmaconnect.cli.receive;

import io.rdmaconnect.formats.JsonLine;
import org.jspecify.annotations.Nullable;

/** Where the lines go. */
interface Output extends AutoCloseable {
  /** An output writes its buffer out when it holds this much. */
  int BUFFER_BYTES = 1 << 16;

  Output NOWHERE = (_, _, _) -> {};

  /**
   * Takes a line, which may stay in a buffer until {@link #commit}.
   *
   * @param run the sender's run, or null if the line has a Kafka offset or is not from a ring
   * @param position the record's position in that run
   */
  void append(JsonLine line, @Nullable Run run, long position);

  /** Writes out all buffered lines. Their records may be acknowledged once it returns. */
  default void commit() {}

  /** Whether it keeps what it was given, and so wants every record of a topic once. */
  default boolean isRecording() {
    return false;
  }

  /**
   * Whether it holds this very line of a Kafka record. It may read far to find out.
   *
   * @param goesBack whether the line is at or before the last one written of its partition
   */
  default boolean holds(JsonLine line, boolean goesBack) {
    return false;
  }

  /** How many lines it held before this process started. */
  default long earlierLines() {
    return 0;
  }

  @Override
  default void close() {}
}
