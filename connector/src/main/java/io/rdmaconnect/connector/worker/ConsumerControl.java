package io.rdmaconnect.connector.worker;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Seeks, pauses and wakes a sink task's consumer, on the task's thread. */
public final class ConsumerControl {
  private final SinkTaskContext context;
  private final Map<TopicPartition, Long> pendingSeeks = new HashMap<>();
  private final Set<TopicPartition> sought = new HashSet<>();
  private final Set<TopicPartition> assigned = new HashSet<>();
  private final Set<TopicPartition> paused = new HashSet<>();

  public ConsumerControl(SinkTaskContext context) {
    this.context = context;
  }

  public void seek(Map<TopicPartition, Long> offsets) {
    pendingSeeks.putAll(offsets);
    sought.addAll(offsets.keySet());
    context.offset(offsets);
  }

  /** Assumes that the worker has made every seek requested so far when it calls {@code put}. */
  public void onPut() {
    pendingSeeks.clear();
  }

  /**
   * Asks for the next {@code put} within this time. Assumes that the timeout bounds the consumer's
   * next poll only, and that the worker calls {@code put} after it even with no records.
   */
  public void putAgainWithin(long millis) {
    context.timeout(millis);
  }

  /** Pauses the assigned partitions that pass the test, and resumes the others. */
  public void setPaused(Predicate<TopicPartition> wanted) {
    for (TopicPartition partition : assigned) {
      boolean pauses = wanted.test(partition);
      if (pauses && paused.add(partition)) {
        context.pause(partition);
      } else if (!pauses && paused.remove(partition)) {
        context.resume(partition);
      }
    }
  }

  public Set<TopicPartition> assigned() {
    return assigned;
  }

  /** Assumes that a partition that was revoked while paused comes back paused, so resumes it. */
  public void onAssigned(Collection<TopicPartition> partitions) {
    assigned.addAll(partitions);
    context.resume(partitions.toArray(TopicPartition[]::new));
  }

  public void onRevoked(Set<TopicPartition> partitions) {
    pendingSeeks.keySet().removeAll(partitions);
    sought.removeAll(partitions);
    assigned.removeAll(partitions);
    paused.removeAll(partitions);
  }

  /**
   * What {@code preCommit} returns for this offset. Assumes that the worker may commit before it
   * makes a requested seek, so the commit must not pass that seek. Assumes too that it treats a
   * seek's position as committed and skips an equal commit, so the metadata makes ours differ.
   */
  public OffsetAndMetadata commitOf(TopicPartition partition, long offset) {
    return new OffsetAndMetadata(
        Math.min(offset, pendingSeeks.getOrDefault(partition, Long.MAX_VALUE)),
        sought.contains(partition) ? "resumed by the peer" : "");
  }
}
