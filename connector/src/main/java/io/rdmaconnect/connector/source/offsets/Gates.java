package io.rdmaconnect.connector.source.offsets;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Keeps a stream's records from the worker until another record is in Kafka, since the producer
 * keeps no order between topics. A stream's records leave in the order in which they came. What
 * waits here counts as in flight, and so has that bound.
 */
final class Gates {
  private static final class Gate {
    final List<SubmittedRecord> records = new ArrayList<>();
    volatile boolean isOpen;
  }

  private final Map<String, Deque<Gate>> byStream = new HashMap<>();

  /** Holds the stream's records from here on. Any thread may run the result, which opens it. */
  Runnable close(String stream) {
    var gate = new Gate();
    byStream.computeIfAbsent(stream, _ -> new ArrayDeque<>()).add(gate);
    return () -> gate.isOpen = true;
  }

  /** Keeps the record if its stream has a gate, and says whether it did. */
  boolean hold(SubmittedRecord record) {
    Deque<Gate> gates = byStream.get(StreamOffset.streamOf(record.sourcePartition()));
    return gates != null && gates.getLast().records.add(record);
  }

  boolean isEmpty() {
    return byStream.isEmpty();
  }

  /** How many of the link's messages end in the records that wait. */
  long messages() {
    return byStream.values().stream()
        .flatMap(Deque::stream)
        .flatMap(gate -> gate.records.stream())
        .mapToLong(record -> record.draft.endedMessages())
        .sum();
  }

  void openAll() {
    byStream.values().forEach(gates -> gates.forEach(gate -> gate.isOpen = true));
  }

  /** Gives up the records that may go. */
  void release(Consumer<SubmittedRecord> taker) {
    for (Deque<Gate> gates : byStream.values()) {
      while (!gates.isEmpty() && gates.getFirst().isOpen) {
        gates.removeFirst().records.forEach(taker);
      }
    }
    byStream.values().removeIf(Deque::isEmpty);
  }
}
