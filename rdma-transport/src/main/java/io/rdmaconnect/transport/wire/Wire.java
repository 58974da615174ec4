package io.rdmaconnect.transport.wire;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * All that the ring needs of verbs or shared memory: short control messages both ways, writes into
 * the receiver's window, and reads from the sender's. Any method may throw {@link
 * io.rdmaconnect.transport.LinkException}.
 */
public interface Wire {
  /** The longest control message. */
  int CONTROL_BYTES = 512;

  /** How many control messages each side has room for. */
  int CONTROL_SLOTS = 8;

  /** The most that one read fetches. */
  int PIECE_BYTES = 256 << 10;

  /** How many pieces a sender's loan window holds. */
  int LOAN_PIECES = 4;

  /** Takes what the peer did. */
  interface Events {
    /** A copy of a control message, valid during the call. */
    void onControl(byte[] message, int length);

    /** The peer announced that it wrote this many more bytes. */
    void onWritten(long bytes);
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
   * {@link #canSend} and never throws: it is passed over if the wire is broken.
   */
  void send(byte[] message, int length, boolean last);

  /** The receiver's ring or table. */
  Window window();

  /** How many announced writes the receiver has room for at once, or 0 for any number. */
  int writeSlots();

  /** Gives the sender an image of the receiver's window: fill a part of it, then write that. */
  MemorySegment attach(long address, int key, int bytes);

  /** How many writes can be queued now. */
  int writeRoom();

  /** Queues a write of a part of the image, of which the peer is not told. */
  void write(int offset, int length);

  /** Queues a write, after which the peer is told that {@code announced} bytes are in place. */
  void writeAndAnnounce(int offset, int length, int announced);

  /**
   * Posts the queued writes. With {@code confirm}, {@link #hasLanded} will say when they are done.
   */
  void flush(boolean confirm);

  /** Whether the writes last flushed with {@code confirm} are in the peer's memory. */
  boolean hasLanded();

  /** The sender's window for large records, made on first use. */
  Window loanWindow();

  /** Starts to fetch a piece from the sender's loan window, or returns false to be asked again. */
  boolean startRead(long address, int key, int length);

  /** Memory that starts with the piece, once it has come. */
  @Nullable MemorySegment readResult();

  /** Gives back the memory for large records. No piece may be on offer or on its way. */
  void releaseLargeBuffers();
}
