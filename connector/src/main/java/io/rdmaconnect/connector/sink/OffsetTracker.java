package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.metrics.LatencyMetrics;
import io.rdmaconnect.connector.sink.SinkConfig.Resume;
import io.rdmaconnect.connector.worker.ConsumerControl;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.PeerReport;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Maps the link's positions to Kafka's offsets, to know what to commit and where to seek. */
final class OffsetTracker {
  private static final long UNKNOWN = -1;

  private static final class Partition {
    final TopicPartition id;
    boolean assigned;

    /** The next offset to send to the present peer, after those that the link still holds. */
    long resumeAt = UNKNOWN;

    Partition(TopicPartition id) {
      this.id = id;
    }
  }

  /**
   * Messages at consecutive positions of the link: one from each of a partition's consecutive
   * offsets, or all from one offset.
   */
  private static final class Batch {
    final Partition partition;
    final long takenNanos;
    long position;
    long offset;
    long count;

    /** The offsets from one message to the next. The second message decides. */
    long step;

    Batch(Partition partition, long position, long offset, long takenNanos) {
      this.partition = partition;
      this.position = position;
      this.offset = offset;
      this.takenNanos = takenNanos;
    }

    boolean takes(long next) {
      if (count == 1 && (next == offset || next == offset + 1)) {
        step = next - offset;
      }
      return next == offset + step * count;
    }
  }

  private final Resume resume;
  private final boolean startsAtLatest;
  private final LatencyMetrics latency;
  private final Map<TopicPartition, Partition> partitions = new HashMap<>();
  private final Deque<Batch> unacknowledged = new ArrayDeque<>();
  private @Nullable Batch openBatch;
  private long putNanos;
  private long nextPosition;
  private boolean peerHasReported;

  /** Where a partition that the present peer has no position in starts. */
  private long defaultStart = UNKNOWN;

  OffsetTracker(SinkConfig config, LatencyMetrics latency) {
    resume = config.resume();
    startsAtLatest = config.startsAtLatest();
    this.latency = latency;
  }

  static TopicPartition partitionOf(SinkRecord record) {
    return new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
  }

  /** Whether nothing can be sent yet, since only a peer can say where to begin. */
  boolean awaitsReport() {
    return resume != Resume.KAFKA && !peerHasReported;
  }

  /** Notes that the present peer is to get nothing more. */
  void awaitNextPeer() {
    peerHasReported = false;
  }

  void beginPut(long nowNanos) {
    openBatch = null;
    putNanos = nowNanos;
  }

  /** Notes that the link took a message of this record. */
  void sent(SinkRecord record) {
    long offset = record.originalKafkaOffset();
    Batch batch = openBatch;
    if (batch == null
        || record.originalKafkaPartition() != batch.partition.id.partition()
        || !record.originalTopic().equals(batch.partition.id.topic())
        || !batch.takes(offset)) {
      batch = new Batch(partition(partitionOf(record)), nextPosition, offset, putNanos);
      unacknowledged.add(batch);
      openBatch = batch;
    }
    batch.count++;
    batch.partition.resumeAt = offset + 1;
    nextPosition++;
  }

  private Partition partition(TopicPartition id) {
    return partitions.computeIfAbsent(id, Partition::new);
  }

  /** Forgets the messages before this position of the link. */
  void acknowledged(long position) {
    openBatch = null;
    Batch batch = unacknowledged.peek();
    if (batch == null || batch.position >= position) {
      return;
    }
    latency.addLatency(System.nanoTime() - batch.takenNanos);
    while (batch != null && batch.position + batch.count <= position) {
      unacknowledged.remove();
      batch = unacknowledged.peek();
    }
    if (batch != null && batch.position < position) {
      long done = position - batch.position;
      batch.position += done;
      batch.offset += done * batch.step;
      batch.count -= done;
    }
  }

  boolean isAllAcknowledged() {
    return unacknowledged.isEmpty();
  }

  /**
   * Starts over with a new peer. The caller then discards the messages that the last peer did not
   * acknowledge, and the unsent records.
   *
   * @return the seeks to make
   */
  Map<TopicPartition, Long> restart(PeerReport report, Collection<SinkRecord> unsent) {
    Map<Partition, Long> oldest = oldestOffsets(unsent);
    unacknowledged.clear();
    openBatch = null;
    peerHasReported = true;
    boolean wantsAll =
        !startsAtLatest && report.partitions().contains(PartitionPosition.ALL_FROM_START);
    boolean fromStart = resume == Resume.BEGINNING || (resume == Resume.PEER && wantsAll);
    defaultStart = fromStart ? ReadPositions.LOG_START : UNKNOWN;
    partitions.values().removeIf(partition -> !partition.assigned);
    for (Partition partition : partitions.values()) {
      partition.resumeAt = fromStart ? defaultStart : oldest.getOrDefault(partition, UNKNOWN);
    }
    if (resume == Resume.PEER) {
      for (PartitionPosition wanted : report.partitions()) {
        if (wanted.nextOffset() >= 0 && !wanted.topic().isEmpty()) {
          partition(new TopicPartition(wanted.topic(), wanted.partition())).resumeAt =
              wanted.nextOffset();
        }
      }
    }
    return seeks(partitions.keySet());
  }

  /** Takes newly assigned partitions, and returns the seeks to make. */
  Map<TopicPartition, Long> open(Collection<TopicPartition> assigned) {
    for (TopicPartition id : assigned) {
      Partition partition = partition(id);
      partition.assigned = true;
      if (partition.resumeAt == UNKNOWN) {
        partition.resumeAt = defaultStart;
      }
    }
    return resume == Resume.KAFKA ? Map.of() : seeks(assigned);
  }

  private Map<TopicPartition, Long> seeks(Collection<TopicPartition> candidates) {
    Map<TopicPartition, Long> seeks = new HashMap<>();
    for (TopicPartition id : candidates) {
      Partition partition = partition(id);
      if (partition.assigned && partition.resumeAt != UNKNOWN) {
        seeks.put(id, partition.resumeAt);
      }
    }
    return seeks;
  }

  /**
   * Gives up revoked partitions. The link still sends the messages that it holds of them. So if the
   * peer decides where to resume, a partition that returns must continue after those messages.
   * Otherwise it starts again from its committed offset.
   */
  void close(Collection<TopicPartition> revoked) {
    openBatch = null;
    for (TopicPartition id : revoked) {
      Partition partition = resume == Resume.KAFKA ? partitions.remove(id) : partitions.get(id);
      if (partition != null) {
        partition.assigned = false;
      }
    }
  }

  /**
   * The offset to commit for an assigned partition is the oldest that the peer has not
   * acknowledged. If there is none it is the worker's own, which passes filtered records too.
   */
  Map<TopicPartition, OffsetAndMetadata> committable(
      Map<TopicPartition, OffsetAndMetadata> consumed,
      Collection<SinkRecord> unsent,
      ConsumerControl consumer) {
    Map<Partition, Long> oldest = oldestOffsets(unsent);
    Map<TopicPartition, OffsetAndMetadata> safe = new HashMap<>();
    consumed.forEach(
        (id, current) -> {
          Partition partition = partitions.get(id);
          if (partition != null && partition.assigned) {
            long unacknowledgedFrom = oldest.getOrDefault(partition, Long.MAX_VALUE);
            safe.put(id, consumer.commitOf(id, Math.min(current.offset(), unacknowledgedFrom)));
          }
        });
    return safe;
  }

  private Map<Partition, Long> oldestOffsets(Collection<SinkRecord> unsent) {
    Map<Partition, Long> oldest = new HashMap<>();
    for (Batch batch : unacknowledged) {
      oldest.merge(batch.partition, batch.offset, Math::min);
    }
    for (SinkRecord record : unsent) {
      oldest.merge(partition(partitionOf(record)), record.originalKafkaOffset(), Math::min);
    }
    return oldest;
  }
}
