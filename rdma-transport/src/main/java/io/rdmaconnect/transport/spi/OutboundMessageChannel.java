package io.rdmaconnect.transport.spi;

/** What {@code send} sends through: a bounded queue of messages that complete in order. */
public non-sealed interface OutboundMessageChannel extends Channel {
  /** Whether the peer is ready for messages. */
  boolean isEstablished();

  /** The longest message that the path carries. */
  PeerLimit limit();

  /** How many more messages can be queued now. */
  int room();

  /** Copies a message into the queue. */
  void send(byte[] array, int offset, int length);

  /** Copies in messages of one length, which start {@code stride} bytes apart. */
  default void sendAlike(byte[] array, int offset, int length, int stride, int count) {
    for (int i = 0; i < count; i++) {
      send(array, offset + i * stride, length);
    }
  }

  /** Posts the queue. Without {@code confirm}, a message completes with a later one. */
  void flush(boolean confirm);

  /**
   * Collects completions, and returns how many there were.
   *
   * @throws io.rdmaconnect.transport.LinkException if the channel is broken, but only once earlier
   *     calls have collected all that completed, and never while {@link #wasRefused}
   */
  int poll();

  /** How long the link may sleep, for a channel whose completions do not wake it. */
  default long idleNanos(long nowNanos) {
    return Long.MAX_VALUE;
  }

  /** How many of the newest messages are not known to have completed. */
  int inFlight();

  /** As {@link InboundMessageChannel.Connected#probe}. Call it only with nothing in flight. */
  boolean probe();

  /** Whether the oldest message in flight is one that the peer will never take. */
  boolean wasRefused();

  /** Whether a peer that dies would give the same answer as that refusal. */
  default boolean mayHaveDied() {
    return false;
  }

  /** Whether the channel has failed, so that nothing more may be sent. */
  boolean isBroken();
}
