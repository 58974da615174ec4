package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.sink.RecordSender.Step;
import io.rdmaconnect.connector.worker.ConsumerView;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Sends the messages of all partitions in the order of their times, for a paced replay. The
 * consumer gives one partition's records at a time, so a message leaves only when every other
 * partition has shown a later one, or has none to give.
 */
final class MergingBacklog implements Backlog {
  /** A partition whose lag is unknown or whose leader is away holds the others up this long. */
  private static final long MAX_WAIT_NANOS = 5_000_000_000L;

  private static final class Lane {
    final TopicPartition id;
    final OrderedBacklog backlog;
    long lastBusyNanos = System.nanoTime();

    Lane(TopicPartition id, OrderedBacklog backlog) {
      this.id = id;
      this.backlog = backlog;
    }
  }

  private final Map<TopicPartition, Lane> lanes = new HashMap<>();
  private final Supplier<OrderedBacklog> newLane;
  private final Supplier<Set<TopicPartition>> assignment;
  private final ConsumerView consumer;

  MergingBacklog(
      Supplier<OrderedBacklog> newLane,
      Supplier<Set<TopicPartition>> assignment,
      ConsumerView consumer) {
    this.newLane = newLane;
    this.assignment = assignment;
    this.consumer = consumer;
  }

  private Lane lane(TopicPartition id) {
    return lanes.computeIfAbsent(id, _ -> new Lane(id, newLane.get()));
  }

  @Override
  public void hold(Collection<SinkRecord> records) {
    records.forEach(
        record -> lane(OffsetTracker.partitionOf(record)).backlog.hold(List.of(record)));
  }

  @Override
  public void send(Collection<SinkRecord> records) {
    hold(records);
    Set<TopicPartition> assigned = assignment.get();
    assigned.forEach(this::lane);
    var ready =
        new PriorityQueue<>(Comparator.comparingLong((Lane lane) -> lane.backlog.nextNanos()));
    boolean mayGoOn = true;
    for (Lane lane : lanes.values()) {
      mayGoOn &= enqueue(lane, ready, assigned);
    }
    for (Lane first; mayGoOn && (first = ready.poll()) != null; ) {
      mayGoOn = first.backlog.sendNext() && enqueue(first, ready, assigned);
    }
  }

  /** Puts the lane among those with a message. Returns false if the others must wait for it. */
  private boolean enqueue(Lane lane, PriorityQueue<Lane> ready, Set<TopicPartition> assigned) {
    Step step = lane.backlog.loadNext();
    if (step != Step.DONE) {
      lane.lastBusyNanos = System.nanoTime();
      return step == Step.MORE && ready.add(lane);
    }
    return !assigned.contains(lane.id)
        || assigned.size() == 1
        || System.nanoTime() - lane.lastBusyNanos > MAX_WAIT_NANOS
        || consumer.lag(lane.id).orElse(1L) <= 0;
  }

  @Override
  public Collection<SinkRecord> records() {
    return lanes.values().stream().flatMap(lane -> lane.backlog.records().stream()).toList();
  }

  @Override
  public boolean holdsBack(TopicPartition partition) {
    Lane lane = lanes.get(partition);
    return lane != null && lane.backlog.holdsBack(partition);
  }

  @Override
  public boolean isBusy() {
    return lanes.values().stream().anyMatch(lane -> lane.backlog.isBusy());
  }

  @Override
  public void clear() {
    close();
    lanes.clear();
  }

  @Override
  public void revoke(Set<TopicPartition> gone, boolean finishes) {
    for (TopicPartition id : gone) {
      Lane lane = lane(id);
      lane.backlog.revoke(gone, finishes);
      if (lane.backlog.records().isEmpty()) {
        lane.backlog.close();
        lanes.remove(id);
      }
    }
  }

  @Override
  public void close() {
    lanes.values().forEach(lane -> lane.backlog.close());
  }
}
