package io.rdmaconnect.transport;

/** Takes what an {@link Inbound} link received, in order, on the thread that polls it. */
public interface InboundHandler {
  /** A peer has connected. A ring sender waits for {@link InboundStream#resume}. */
  void onConnect(InboundStream stream);

  void onRecord(InboundStream stream, InboundRecord record);

  /**
   * The buffer was full, and {@code count} records were dropped at this place in the stream.
   *
   * @param nextPosition the position after the last one dropped, which a ring sender still waits to
   *     have acknowledged
   */
  default void onDropped(InboundStream stream, long count, long nextPosition) {}

  /** A frame arrived that the link could not take, such as one longer than a receive buffer. */
  default void onRejected(InboundStream stream, String reason) {}

  /** The sender has counted its run. See {@link InboundStream#requestTallies}. */
  default void onTally(InboundStream stream, Tally tally) {}

  /** A table has been filled: the records so far hold the newest value of every key. */
  default void onReady(InboundStream stream) {}

  /** Makes {@link Inbound#poll} return before its limit. It is asked after each event. */
  default boolean isFull() {
    return false;
  }

  /** The stream has ended. Nothing more comes from it. */
  default void onDisconnect(InboundStream stream, String reason) {}
}
