package io.rdmaconnect.cli.send;

import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.OutboundRecord;

/** Where the records to send come from. */
public interface RecordInput extends AutoCloseable {
  /** Moves to the next record, and may wait for it. Returns false at the end. */
  boolean advance();

  /** Whether {@link #advance} may wait, so that no record may be kept back across it. */
  default boolean mayWait() {
    return true;
  }

  /** Encodes the record, which is valid until the next call. --wall-clock is read at this point. */
  OutboundRecord record();

  /** What a ring's peer is told of the records. */
  default Description description() {
    return Description.NONE;
  }

  /** Says which record this is, for error messages. */
  String position();

  @Override
  default void close() {}
}
