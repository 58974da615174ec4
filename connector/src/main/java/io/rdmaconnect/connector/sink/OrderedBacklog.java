package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.sink.RecordSender.Step;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** Sends records in the order in which the consumer gave them. */
final class OrderedBacklog implements Backlog {
  private final Deque<SinkRecord> waiting = new ArrayDeque<>();
  private final RecordSender sender;

  /** Holds the messages of the first record that waits, once it is loaded. */
  private final RecordEncoder encoder;

  OrderedBacklog(RecordSender sender, RecordEncoder encoder) {
    this.sender = sender;
    this.encoder = encoder;
  }

  @Override
  public void hold(Collection<SinkRecord> records) {
    waiting.addAll(records);
  }

  @Override
  public void send(Collection<SinkRecord> records) {
    while (!waiting.isEmpty() && sendWhole(waiting.getFirst())) {
      waiting.removeFirst();
    }
    for (SinkRecord record : records) {
      if (!waiting.isEmpty() || !sendWhole(record)) {
        waiting.add(record);
      }
    }
  }

  private boolean sendWhole(SinkRecord record) {
    Step step = sender.load(record, encoder);
    while (step == Step.MORE) {
      step = sender.sendNext(record, encoder);
    }
    return step == Step.DONE;
  }

  /** Loads the next message. DONE means that there is none. */
  Step loadNext() {
    Step step = Step.DONE;
    while (!waiting.isEmpty() && (step = sender.load(waiting.getFirst(), encoder)) == Step.DONE) {
      waiting.removeFirst();
    }
    return step;
  }

  /** The time of the message that {@link #loadNext} has loaded. */
  long nextNanos() {
    return encoder.nextNanos();
  }

  /** Sends that one message, and returns false if it must wait. */
  boolean sendNext() {
    Step step = sender.sendNext(waiting.getFirst(), encoder);
    if (step == Step.DONE) {
      waiting.removeFirst();
    }
    return step != Step.LATER;
  }

  @Override
  public Collection<SinkRecord> records() {
    return waiting;
  }

  @Override
  public boolean holdsBack(TopicPartition partition) {
    return !waiting.isEmpty();
  }

  @Override
  public boolean isBusy() {
    return encoder.hasNext();
  }

  @Override
  public void clear() {
    waiting.clear();
    encoder.clear();
  }

  @Override
  public void revoke(Set<TopicPartition> gone, boolean finishes) {
    SinkRecord first = waiting.pollFirst();
    waiting.removeIf(record -> gone.contains(OffsetTracker.partitionOf(record)));
    if (first != null
        && ((finishes && encoder.isHalfSent())
            || !gone.contains(OffsetTracker.partitionOf(first)))) {
      waiting.addFirst(first);
    } else {
      encoder.clear();
    }
  }

  @Override
  public void close() {
    encoder.close();
  }
}
