package io.rdmaconnect.connector.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The records of the present poll, and the chunks of earlier ones that Kafka has yet to confirm.
 */
final class Outbox {
  private final Deque<Chunk> unsettled = new ArrayDeque<>();
  private List<SourceRecord> records = new ArrayList<>();
  private long unsettledWeight;

  // Chunks are numbered in the order sealed; each of these is the number after the last one meant.
  private long sealed;
  private long dispatched;
  private long committed;

  void add(LinkRecord record) {
    records.add(record);
  }

  boolean isEmpty() {
    return records.isEmpty();
  }

  void seal(Chunk chunk) {
    chunk.seal();
    unsettled.add(chunk);
    unsettledWeight += chunk.weight();
    sealed++;
  }

  /** The poll's records, or null if it has none. */
  @Nullable List<SourceRecord> take() {
    if (records.isEmpty()) {
      return null;
    }
    List<SourceRecord> taken = records;
    records = new ArrayList<>(taken.size());
    return taken;
  }

  /**
   * Notes a call of {@code commit} on the polling thread.
   *
   * <p>An exactly-once worker confirms dropped records only with the next transaction, and opens
   * none if it dropped them all, so a sender that waits for acknowledgements would wait for ever.
   * It does call {@code commit} at each boundary. Whatever it had dispatched by then is committed
   * or dropped, and it has dispatched a poll's records once it polls again.
   */
  void onCommit() {
    committed = dispatched;
  }

  /**
   * Starts a poll. Only now does a commit count: an ordinary worker calls it on the polling thread
   * too, with records still unconfirmed, but only as the task ends.
   */
  void beginPoll() {
    dispatched = sealed;
    for (Chunk oldest; (oldest = unsettled.peek()) != null; unsettled.remove()) {
      if (sealed - unsettled.size() < committed) {
        oldest.confirmRestAsSkipped();
      } else if (!oldest.isSettled()) {
        break;
      }
      unsettledWeight -= oldest.weight();
    }
  }

  /** About how many records there are from the oldest unconfirmed one on. */
  long unsettledWeight() {
    return unsettledWeight;
  }
}
