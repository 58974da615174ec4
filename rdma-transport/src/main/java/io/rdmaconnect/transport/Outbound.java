package io.rdmaconnect.transport;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a link, to one peer at a time. It keeps each record until the peer has
 * acknowledged it, and reconnects by itself. Records are numbered from 0 in the order offered.
 *
 * <p>One thread at a time may use it, but any may read its counts and status. Every method that
 * waits throws {@link LinkException} once the link has failed for good.
 */
public interface Outbound extends AutoCloseable {
  /** What the link does when a peer connects. */
  enum Reconnect {
    /** Sends what the peer lacks of the unacknowledged records. */
    RESEND,
    /** Sends nothing until the caller answers the {@link #peerReport} with {@link #restart}. */
    ASK,
    /**
     * As {@link #RESEND}. But if a record proves too large for the peer, the link does not fail: it
     * connects again and asks once, so that the caller can offer the records anew.
     */
    RESEND_OR_ASK
  }

  /**
   * Starts the link's thread, which listens or dials. Faults show in {@link #status}.
   *
   * @param name names the thread and the link's log lines
   */
  static Outbound open(String name, LinkSettings settings, Reconnect reconnect) {
    return open(name, settings, reconnect, List.of());
  }

  /**
   * The same, for a sender that describes itself in each handshake. The first description is that
   * of the run, and of each record that has no other.
   */
  static Outbound open(
      String name, LinkSettings settings, Reconnect reconnect, List<Description> descriptions) {
    return TransportProvider.INSTANCE.openOutbound(name, settings, reconnect, descriptions, true);
  }

  /**
   * Opens a link with no thread, for the lowest latency: {@link #flush} and the calls that wait do
   * its work. The caller must make one well within {@code rdma.peer.timeout.ms}, and close the link
   * from the same thread.
   */
  static Outbound openWithoutThread(String name, LinkSettings settings, Reconnect reconnect) {
    return TransportProvider.INSTANCE.openOutbound(name, settings, reconnect, List.of(), false);
  }

  /** Lets {@linkplain #append appended} records leave. With no thread, it does a round of work. */
  default void flush() {}

  /**
   * Copies the record into the link's buffer. It leaves as soon as the peer has room.
   *
   * @return false if the buffer stayed full for {@code wait}, or a {@link #peerReport} came while
   *     it was
   * @throws RecordRefusedException if the record is too large, or is a tombstone on {@code send},
   *     or has no key on {@code table}
   */
  boolean offer(OutboundRecord record, Duration wait);

  /**
   * As {@link #offer} with no wait, for a caller that has more records at hand. The record may stay
   * until the next {@code offer}, {@link #flush} or {@link #awaitAcknowledged}, so that a batch
   * wakes the link once and leaves in few writes.
   */
  default boolean append(OutboundRecord record) {
    return offer(record, Duration.ZERO);
  }

  /** How many records were taken, which is also the next one's position. */
  long offered();

  /**
   * Every record before this position is safe with the peer, or was discarded by {@link #restart}.
   * On {@code send} and {@code table}, safe means only that the send has completed.
   */
  long acknowledged();

  /** Waits until {@link #acknowledged} reaches the position, and says whether it did. */
  boolean awaitAcknowledged(long position, Duration wait);

  /**
   * The acknowledged records that a ring's receiver did not keep. Read it after {@link
   * #acknowledged}, and it covers all of those.
   */
  default Rejections rejections() {
    return Rejections.NONE;
  }

  /**
   * Ends the run, and waits until every record is acknowledged and a receiver that records runs has
   * put the end on record. Offer nothing after it. It may be called again to wait longer.
   */
  default boolean finish(Duration wait) {
    return awaitAcknowledged(offered(), wait);
  }

  /** The report of a peer that waits for {@link #restart}, or null. Cheap. */
  @Nullable PeerReport peerReport();

  /**
   * Discards every unacknowledged record, so that {@link #acknowledged} equals {@link #offered},
   * and lets the peer of this report have the records offered from now on.
   */
  void restart(PeerReport report);

  /**
   * Tells the reader of the last {@link #restart} that its table is ready, once the records offered
   * so far have landed.
   */
  default void markReady() {}

  /** Ends the connection of the last {@link #restart}, and tells its peer why. */
  default void disconnect(String causeAndRemedy) {}

  /** The bytes of the values offered. */
  long bytes();

  LinkStatus status();

  /** Frees the thread and all that the link holds. It does not wait for acknowledgements. */
  @Override
  void close();
}
