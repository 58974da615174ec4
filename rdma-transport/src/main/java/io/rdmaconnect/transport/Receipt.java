package io.rdmaconnect.transport;

/**
 * An acknowledgement with all that a receiver says of the records before it. The sender keeps the
 * newest, and hands it to its next receiver, which can then count on exactly.
 *
 * @param position the position after the last record acknowledged
 * @param note up to {@link #MAX_NOTE_BYTES} that mean nothing to the sender
 */
@SuppressWarnings("ArrayRecordComponent")
public record Receipt(long position, Rejections rejections, byte[] note) {
  public static final int MAX_NOTE_BYTES = 128;
  public static final Receipt NONE = new Receipt(0, Rejections.NONE);

  public Receipt {
    if (position < 0 || rejections.count() < 0 || note.length > MAX_NOTE_BYTES) {
      throw new IllegalArgumentException("A receipt has a negative number, or too long a note.");
    }
  }

  public Receipt(long position, Rejections rejections) {
    this(position, rejections, new byte[0]);
  }

  /** Whether it says no more than a plain acknowledgement. */
  public boolean isPlain() {
    return rejections.count() == 0 && note.length == 0;
  }
}
