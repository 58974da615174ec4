package io.rdmaconnect.transport.buffer;

/**
 * An entry in a {@link ReceiveBuffer}: a batch of records, or an event.
 *
 * <pre>
 * 0        4      6        8        16
 * | length | type | stream | number | records, or an event's second number ...
 * </pre>
 */
final class Entry {
  static final int LENGTH = 0;
  static final int TYPE = 4;
  static final int STREAM = 6;

  /** The time of arrival, or for {@link #DROPPED} the count. */
  static final int NUMBER = 8;

  static final int HEADER_BYTES = 16;

  /** For {@link #DROPPED}, the position after the last record dropped. */
  static final int SECOND_NUMBER = 16;

  static final int EVENT_BYTES = 24;

  static final int RECORDS = 0;
  static final int DROPPED = 1;
  static final int READY = 2;

  // Each of these has an object in the queue of attachments.
  static final int LARGE_RECORD = 3;
  static final int CONNECTED = 4;
  static final int REJECTED = 5;
  static final int DISCONNECTED = 6;
  static final int TALLY = 7;

  private Entry() {}
}
