package io.rdmaconnect.cli.send;

import io.rdmaconnect.transport.OutboundRecord;

/** Where the records to send come from. */
interface RecordInput extends AutoCloseable {
  /** Moves to the next record, and may wait for it. False at the end. */
  boolean advance();

  /** Encodes the record, at the moment that it is due. It is valid until the next call. */
  OutboundRecord record();

  /** Names the record, for messages. */
  String position();

  @Override
  default void close() {}
}
