package io.rdmaconnect.transport;

import org.jspecify.annotations.Nullable;

/**
 * One peer's connection, or one datagram sender's queue pair or port. A reconnect is a new stream
 * object.
 */
public interface InboundStream {
  /**
   * The name that a ring peer gave, else its IP address, or {@code local} on shared memory. It has
   * at most 255 bytes and no control characters. On a ring no two open streams share a name; on
   * {@code send}, two senders on one host do.
   */
  String name();

  /** The peer's address, for messages. */
  String peer();

  /** The id of the ring sender's run, which changes when it starts over; 0 on {@code send}. */
  long run();

  /** The oldest position that the ring sender still holds; it was told that all before are safe. */
  long oldestPosition();

  /**
   * Lets a ring sender begin. Call it once, at or after {@link InboundHandler#onConnect}, from any
   * thread. The sender skips what lies before the position, but keeps it until it is acknowledged.
   * It does nothing on {@code send}.
   */
  void resume(Resume resume);

  /**
   * Tells a ring sender that every record before {@code nextPosition} is safe. Cheap, and callable
   * from any thread, also after the stream has ended. It does nothing on {@code send}.
   */
  void acknowledge(long nextPosition);

  /**
   * As {@link #acknowledge(long)}, and tells the sender how many records of its run were not kept.
   * Count on from {@link #receipt}. One thread at a time may call it.
   */
  default void acknowledge(Receipt receipt) {
    acknowledge(receipt.position());
  }

  /** The newest receipt that a ring sender holds from earlier connections. */
  default Receipt receipt() {
    return Receipt.NONE;
  }

  /** The first description that the sender gave in its handshake, if any. */
  default @Nullable Description description() {
    return null;
  }

  /** The description of one of its records. It is the same object for each record that has it. */
  default @Nullable Description descriptionOf(InboundRecord record) {
    return description();
  }

  /** Ends a ring's connection in place of {@link #resume}, and tells the sender why. */
  default void refuse(String causeAndRemedy) {}

  /**
   * Asks a ring sender for its {@linkplain InboundHandler#onTally tallies}. Call it before {@link
   * #resume}, and answer the last tally with {@link #confirmEnd}, for which the sender waits.
   */
  default void requestTallies() {}

  /** Tells the sender that the end of its run is on record. Any thread may call it. */
  default void confirmEnd() {}

  /** The counts of all streams with this name. */
  StreamCounters counters();
}
