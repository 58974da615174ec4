package io.rdmaconnect.transport.spi;

import io.rdmaconnect.transport.LinkException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * All that ring and table need of a transport: short control messages both ways, writes into the
 * receiver's region, and reads from the sender's. Any method may throw {@link LinkException}.
 */
public non-sealed interface Wire extends Channel {
  /** The longest control message. */
  int CONTROL_BYTES = 512;

  /** How many control messages each side has room for. */
  int CONTROL_SLOTS = 8;

  /** A large record crosses in fragments of this size, one for each read. */
  int FRAGMENT_BYTES = 256 << 10;

  /** How many fragments a sender's read region holds. */
  int READ_REGION_FRAGMENTS = 4;

  /** Takes the peer's messages and announced writes. */
  interface Events {
    /** A copy of a control message, valid during the call. */
    void onControl(byte[] message, int length);

    /** The peer announced that it wrote this many more bytes. */
    void onWritten(long bytes);
  }

  static LinkException violation(String what) {
    return LinkException.passing(
        "The peer broke the protocol: it sent "
            + what
            + ". Check the peer's program against docs/ring-protocol.md.");
  }

  /** The peer's address, for messages. */
  String peer();

  /** The peer's name if it gives none: its IP address. */
  String defaultName();

  /** Delivers what has arrived. It throws for a lost peer only when nothing is left to deliver. */
  int poll(Events events);

  boolean canSend();

  /**
   * Sends a control message. The caller counts the peer's slots. The {@code last} message needs no
   * {@link #canSend} and never throws: it is dropped if the wire is broken.
   */
  void send(byte[] message, int length, boolean last);

  /** The receiver's ring or table. */
  Region region();

  /** How many announced writes the receiver has room for at once, or 0 for any number. */
  int writeSlots();

  /** Returns the sender's local copy of the receiver's region. Fill a part, then write it. */
  MemorySegment attach(long address, int key, int bytes);

  /** How many writes can be queued now. */
  int writeRoom();

  /** Queues a write of a part of the local copy. The peer is not notified. */
  void write(int offset, int length);

  /** Queues a write, after which the peer is told that {@code announced} bytes are in place. */
  void writeAndAnnounce(int offset, int length, int announced);

  /** Posts the queued writes. With {@code confirm}, {@link #hasLanded} says when they are done. */
  void flush(boolean confirm);

  /** Whether the writes last flushed with {@code confirm} are in the peer's memory. */
  boolean hasLanded();

  /** The sender's region from which the receiver reads large records. It is made on first use. */
  Region readRegion();

  /** Starts to fetch a fragment from the sender's read region. False means: try again later. */
  boolean startRead(long address, int key, int length);

  /** Memory that starts with the fragment, or null until it has arrived. */
  @Nullable MemorySegment readResult();

  /** Frees the memory for large records. No fragment may be offered or in flight. */
  void releaseLargeBuffers();
}
