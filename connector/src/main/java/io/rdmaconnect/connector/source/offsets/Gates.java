package io.rdmaconnect.connector.source.offsets;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Keeps a sender's records from the worker until another record is in Kafka, since the producer
 * keeps no order between topics. Gates let their records go in the order in which they were closed,
 * so a stream's later run never passes its earlier one. What they hold counts as in flight, and so
 * has that bound.
 */
final class Gates {
  static final class Gate {
    private final Sender sender;
    private final List<SubmittedRecord> records = new ArrayList<>();
    private volatile boolean isOpen;

    private Gate(Sender sender) {
      this.sender = sender;
    }

    void hold(SubmittedRecord record) {
      record.batch.markGated();
      records.add(record);
    }
  }

  private final Deque<Gate> gates = new ArrayDeque<>();

  /** Holds the sender's records from here on. Any thread may run the result, which opens it. */
  Runnable closeFor(Sender sender) {
    var gate = new Gate(sender);
    sender.gate = gate;
    gates.add(gate);
    return () -> gate.isOpen = true;
  }

  boolean isEmpty() {
    return gates.isEmpty();
  }

  void openAll() {
    gates.forEach(gate -> gate.isOpen = true);
  }

  /** Moves the records that may go to the end of this list. */
  @SuppressWarnings("ReferenceEquality")
  void releaseTo(List<? super SubmittedRecord> polled) {
    while (!gates.isEmpty() && gates.getFirst().isOpen) {
      Gate gate = gates.removeFirst();
      polled.addAll(gate.records);
      if (gate.sender.gate == gate) {
        gate.sender.gate = null;
      }
    }
  }
}
