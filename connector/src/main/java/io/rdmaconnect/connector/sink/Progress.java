package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.metrics.Latency;
import io.rdmaconnect.connector.sink.SinkConfig.Resume;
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

/** Where each partition stands with the peer: what may be committed, and where to read from. */
final class Progress {
  private static final long UNKNOWN = -1;

  /**
   * After a seek the worker takes the new position for committed, and skips a commit that equals
   * it. With this as its metadata, the commit differs and reaches Kafka.
   */
  private static final String SOUGHT = "resumed by the peer";

  private static final class Partition {
    final TopicPartition id;
    boolean assigned;
    boolean sought;

    /** The next offset for the present peer, counting what the link still holds for it. */
    long resumeAt = UNKNOWN;

    Partition(TopicPartition id) {
      this.id = id;
    }
  }

  /** Messages at consecutive positions of the link, from consecutive offsets of one partition. */
  private static final class Span {
    final Partition partition;
    final long takenNanos;
    long position;
    long offset;
    long count;

    Span(Partition partition, long position, long offset, long takenNanos) {
      this.partition = partition;
      this.position = position;
      this.offset = offset;
      this.takenNanos = takenNanos;
    }
  }

  final Latency latency = new Latency();

  private final Resume resume;
  private final Map<TopicPartition, Partition> partitions = new HashMap<>();
  private final Deque<Span> unacknowledged = new ArrayDeque<>();
  private final Map<TopicPartition, Long> pendingSeeks = new HashMap<>();
  private @Nullable Span growing;
  private long putNanos;
  private long nextPosition;
  private boolean peerHasReported;

  Progress(Resume resume) {
    this.resume = resume;
  }

  static TopicPartition partitionOf(SinkRecord record) {
    return new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
  }

  /** Whether nothing can be sent yet, since only a peer can say where to begin. */
  boolean awaitsReport() {
    return resume != Resume.KAFKA && !peerHasReported;
  }

  /** Starts a {@code put}. The worker has made every seek that was asked of it before. */
  void beginPut(long nowNanos) {
    pendingSeeks.clear();
    growing = null;
    putNanos = nowNanos;
  }

  /** Notes that the link took a message of this record. */
  void sent(SinkRecord record) {
    long offset = record.originalKafkaOffset();
    Span span = growing;
    if (span == null
        || offset != span.offset + span.count
        || record.originalKafkaPartition() != span.partition.id.partition()
        || !record.originalTopic().equals(span.partition.id.topic())) {
      span = new Span(partition(partitionOf(record)), nextPosition, offset, putNanos);
      unacknowledged.add(span);
      growing = span;
    }
    span.count++;
    span.partition.resumeAt = offset + 1;
    nextPosition++;
  }

  private Partition partition(TopicPartition id) {
    return partitions.computeIfAbsent(id, Partition::new);
  }

  /** Forgets the messages before this position of the link. */
  void acknowledged(long position) {
    growing = null;
    Span span = unacknowledged.peek();
    if (span == null || span.position >= position) {
      return;
    }
    latency.add(System.nanoTime() - span.takenNanos);
    while (span != null && span.position + span.count <= position) {
      unacknowledged.remove();
      span = unacknowledged.peek();
    }
    if (span != null && span.position < position) {
      long done = position - span.position;
      span.position += done;
      span.offset += done;
      span.count -= done;
    }
  }

  boolean isAllAcknowledged() {
    return unacknowledged.isEmpty();
  }

  /**
   * Takes a new peer, once the link and the backlog have let go of what the last one did not
   * acknowledge.
   *
   * @return the seeks to make
   */
  Map<TopicPartition, Long> restart(PeerReport report, Collection<SinkRecord> unsent) {
    Map<Partition, Long> oldest = oldestOffsets(unsent);
    unacknowledged.clear();
    growing = null;
    peerHasReported = true;
    partitions.values().removeIf(partition -> !partition.assigned);
    for (Partition partition : partitions.values()) {
      partition.resumeAt = resume == Resume.BEGINNING ? 0 : oldest.getOrDefault(partition, UNKNOWN);
    }
    if (resume == Resume.PEER) {
      for (PartitionPosition wanted : report.partitions()) {
        if (wanted.nextOffset() >= 0) {
          partition(new TopicPartition(wanted.topic(), wanted.partition())).resumeAt =
              wanted.nextOffset();
        }
      }
    }
    return seeks(partitions.keySet());
  }

  /**
   * Takes newly assigned partitions.
   *
   * @return the seeks to make
   */
  Map<TopicPartition, Long> open(Collection<TopicPartition> assigned) {
    for (TopicPartition id : assigned) {
      Partition partition = partition(id);
      partition.assigned = true;
      if (resume == Resume.BEGINNING && peerHasReported && partition.resumeAt == UNKNOWN) {
        partition.resumeAt = 0;
      }
    }
    return resume == Resume.KAFKA ? Map.of() : seeks(assigned);
  }

  private Map<TopicPartition, Long> seeks(Collection<TopicPartition> candidates) {
    Map<TopicPartition, Long> seeks = new HashMap<>();
    for (TopicPartition id : candidates) {
      Partition partition = partition(id);
      if (partition.assigned && partition.resumeAt != UNKNOWN) {
        partition.sought = true;
        seeks.put(id, partition.resumeAt);
      }
    }
    pendingSeeks.putAll(seeks);
    return seeks;
  }

  /**
   * Gives partitions up. The link still sends what it holds of them, so where the peer decides, one
   * that comes back must go on after that. Otherwise it starts afresh from Kafka's commit.
   */
  void close(Collection<TopicPartition> revoked) {
    growing = null;
    for (TopicPartition id : revoked) {
      Partition partition = resume == Resume.KAFKA ? partitions.remove(id) : partitions.get(id);
      if (partition != null) {
        partition.assigned = false;
      }
      pendingSeeks.remove(id);
    }
  }

  /**
   * For each assigned partition, the oldest offset that the peer has not acknowledged. With none,
   * it is the worker's own, which is past filtered and failed records too.
   */
  Map<TopicPartition, OffsetAndMetadata> committable(
      Map<TopicPartition, OffsetAndMetadata> consumed, Collection<SinkRecord> unsent) {
    Map<Partition, Long> oldest = oldestOffsets(unsent);
    Map<TopicPartition, OffsetAndMetadata> safe = new HashMap<>();
    consumed.forEach(
        (id, current) -> {
          Partition partition = partitions.get(id);
          if (partition != null && partition.assigned) {
            long offset =
                Math.min(current.offset(), oldest.getOrDefault(partition, Long.MAX_VALUE));
            // The worker commits before it seeks, and counts a batch that was discarded as
            // consumed.
            offset = Math.min(offset, pendingSeeks.getOrDefault(id, Long.MAX_VALUE));
            safe.put(id, new OffsetAndMetadata(offset, partition.sought ? SOUGHT : ""));
          }
        });
    return safe;
  }

  private Map<Partition, Long> oldestOffsets(Collection<SinkRecord> unsent) {
    Map<Partition, Long> oldest = new HashMap<>();
    for (Span span : unacknowledged) {
      oldest.merge(span.partition, span.offset, Math::min);
    }
    for (SinkRecord record : unsent) {
      oldest.merge(partition(partitionOf(record)), record.originalKafkaOffset(), Math::min);
    }
    return oldest;
  }
}
