package io.rdmaconnect.transport.protocol.control;

/**
 * The layout of control messages. docs/ring-protocol.md draws the body of each type.
 *
 * <pre>
 * 0      1       2        4      8            12         16
 * | type | flags | length | seen | timeout ms | features | body ...
 * </pre>
 */
public final class Control {
  static final int TYPE = 0;
  static final int FLAGS = 1;
  public static final int LENGTH = 2;
  static final int SEEN = 4;
  static final int TIMEOUT_MS = 8;
  public static final int HEADER_BYTES = 16;

  public static final byte HELLO = 1;
  static final int HELLO_RUN = 16;
  static final int HELLO_OLDEST = 24;
  static final int HELLO_NAME = 32;
  static final int MAX_NAME_BYTES = 255;

  public static final byte PARTITION = 2;
  static final int PARTITION_NEXT_OFFSET = 16;
  static final int PARTITION_NUMBER = 24;
  static final int PARTITION_TOPIC = 28;

  public static final byte WELCOME = 3;
  static final int WELCOME_ADDRESS = 16;
  static final int WELCOME_KEY = 24;
  static final int WELCOME_REGION_BYTES = 28;
  static final int WELCOME_RESUME = 32;
  static final int WELCOME_WRITE_SLOTS = 40;
  static final int WELCOME_MAX_RECORD_BYTES = 44;
  static final int WELCOME_BYTES = 48;
  static final byte FLAG_WANTS_TALLY = 1;

  public static final byte STATUS = 4;
  public static final int STATUS_CONSUMED = 16;
  public static final int STATUS_ACKNOWLEDGED = 24;
  public static final int STATUS_WRITES_SEEN = 32;
  public static final int STATUS_BYTES = 36;

  public static final byte DONE = 5;
  public static final int DONE_FRAGMENTS = 16;
  public static final int DONE_BYTES = 24;

  static final byte HEARTBEAT = 6;

  public static final byte CLOSE = 7;
  public static final int CLOSE_ACKNOWLEDGED = 16;
  static final int CLOSE_REASON = 24;
  static final byte FLAG_FAULT = 1;

  /** The receiver will refuse this sender again, until one of them is set up otherwise. */
  static final byte FLAG_REFUSAL = 2;

  public static final byte RECEIPT = 8;
  static final int RECEIPT_POSITION = 16;
  static final int RECEIPT_REJECTED = 24;
  static final int RECEIPT_NOTE_LENGTH = 32;
  static final int RECEIPT_NOTE = 33;

  public static final byte READY = 9;

  static final byte DESCRIPTION = 10;
  static final int DESCRIPTION_ID = 16;
  static final int DESCRIPTION_LENGTH = 20;
  static final int DESCRIPTION_OFFSET = 24;
  static final int DESCRIPTION_PART = 28;

  public static final byte TALLY = 11;
  static final int TALLY_RECORDS = 16;
  static final int TALLY_DROPPED = 24;
  static final int TALLY_DROPPED_AT_END = 32;
  static final int TALLY_BYTES = 40;
  static final byte FLAG_LAST = 1;

  public static final byte ENDED = 12;

  private Control() {}

  /** The shortest that a message of this type can be. */
  static int leastBytes(byte type) {
    return switch (type) {
      case HELLO -> HELLO_NAME;
      case PARTITION -> PARTITION_TOPIC;
      case WELCOME -> WELCOME_BYTES;
      case STATUS -> STATUS_BYTES;
      case DONE -> DONE_BYTES;
      case CLOSE -> CLOSE_REASON;
      case RECEIPT -> RECEIPT_NOTE;
      case DESCRIPTION -> DESCRIPTION_PART;
      case TALLY -> TALLY_BYTES;
      default -> HEADER_BYTES;
    };
  }
}
