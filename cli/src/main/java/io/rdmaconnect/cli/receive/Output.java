package io.rdmaconnect.cli.receive;

import io.rdmaconnect.formats.JsonLine;
import org.jspecify.annotations.Nullable;

/** Where the lines go. */
interface Output extends AutoCloseable {
  Output NOWHERE = (_, _, _, _) -> {};

  /**
   * Takes a line, which may stay in a buffer until {@link #commit}.
   *
   * @param more how many lines of the same record are still to come
   * @param run the run to resume by, or null if the line has a Kafka offset or came on no ring
   * @param position the record's place in that run
   */
  void append(JsonLine line, long more, @Nullable Run run, long position);

  /** Makes every line safe enough to acknowledge. */
  default void commit() {}

  /** Whether a record that it holds already is to be left out. */
  default boolean deduplicates() {
    return false;
  }

  /** The lines that it held before this process began. */
  default long earlierLines() {
    return 0;
  }

  @Override
  default void close() {}
}
