package io.rdmaconnect.connector.sink;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.connector.config.TaskId;
import io.rdmaconnect.connector.worker.ConsumerView;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.slf4j.LoggerFactory;

/**
 * Notices when the consumer reads on elsewhere than it should, because records were deleted or the
 * topic was made anew. The consumer itself moves in silence. Offsets that compaction, a transaction
 * or a filter leaves out are no jump.
 */
final class ReadPositions {
  /** As a seek's offset: wherever the log starts, so that no landing is wrong. */
  static final long LOG_START = -2;

  static final long NO_JUMP = -1;

  private static final long UNKNOWN = -1;
  private static final long FOLLOW_NANOS = 2_000_000_000;

  private static final class Partition {
    /** The offset after the last record read, or that of the last seek. */
    long next = UNKNOWN;

    long earlierPosition = UNKNOWN;
    boolean wasSought;

    /** Where the peer expects the next record, while it has yet to be told of a jump. */
    long untoldFrom = NO_JUMP;

    /** The first offset after that jump. Records before it may still be in the backlog. */
    long untoldAt;
  }

  private record Jump(long from, long to) {}

  final AtomicLong jumps = new AtomicLong();
  final AtomicLong missedOffsets = new AtomicLong();

  private final RateLimitedLog log = new RateLimitedLog(LoggerFactory.getLogger(getClass())::warn);
  private final Map<TopicPartition, Partition> partitions = new HashMap<>();
  private final Map<TopicPartition, Jump> counted = new HashMap<>();
  private final TaskId task;
  private final ConsumerView consumer;
  private boolean hasUntold;
  private long followedNanos = System.nanoTime();

  ReadPositions(TaskId task, ConsumerView consumer) {
    this.task = task;
    this.consumer = consumer;
  }

  /** Starts at the committed offsets, which retention may have passed too. */
  void open(Collection<TopicPartition> assigned) {
    consumer.forget(assigned);
    for (TopicPartition id : assigned) {
      reset(id).next = consumer.position(id).orElse(UNKNOWN);
    }
  }

  void close(Collection<TopicPartition> revoked) {
    revoked.forEach(partitions::remove);
    revoked.forEach(counted::remove);
    consumer.forget(revoked);
  }

  /**
   * The seeks to make for those wanted. None lies before its log's start, where {@code
   * auto.offset.reset=latest} would skip the whole log.
   */
  Map<TopicPartition, Long> seek(Map<TopicPartition, Long> wanted) {
    Map<TopicPartition, Long> starts = consumer.logStarts(wanted.keySet());
    Map<TopicPartition, Long> seeks = new HashMap<>();
    wanted.forEach(
        (id, offset) -> {
          long landing = Math.max(offset, starts.getOrDefault(id, 0L));
          Partition partition = reset(id);
          seeks.put(id, landing);
          if (offset != LOG_START) {
            partition.wasSought = true;
            partition.next = offset;
            if (landing > offset) {
              jumped(id, partition, landing);
            }
          }
        });
    return seeks;
  }

  private Partition reset(TopicPartition id) {
    var partition = new Partition();
    partitions.put(id, partition);
    return partition;
  }

  /** Takes the records of one put. A jump can only come before a partition's first. */
  void read(Collection<SinkRecord> records) {
    SinkRecord previous = null;
    Partition partition = null;
    for (SinkRecord record : records) {
      if (previous == null
          || partition == null
          || !previous.originalKafkaPartition().equals(record.originalKafkaPartition())
          || !previous.originalTopic().equals(record.originalTopic())) {
        TopicPartition id = OffsetTracker.partitionOf(record);
        partition = opened(id);
        if (isJump(id, partition, record.originalKafkaOffset())) {
          jumped(id, partition, record.originalKafkaOffset());
        }
        partition.wasSought = false;
      }
      partition.next = record.originalKafkaOffset() + 1;
      previous = record;
    }
    if (System.nanoTime() - followedNanos >= FOLLOW_NANOS) {
      followedNanos = System.nanoTime();
      partitions.forEach(this::passFiltered);
    }
  }

  /** The task could neither pause nor seek any other partition, and the worker commits none. */
  private Partition opened(TopicPartition id) {
    Partition partition = partitions.get(id);
    if (partition == null) {
      throw new ConnectException(
          "The worker reads %s and has not opened it, so it would never commit its offsets. A pause or resume during a rebalance can cause that. Restart the task."
              .formatted(id));
    }
    return partition;
  }

  /**
   * Moves past offsets that were read and gave no record, so that their deletion is no jump. It
   * goes by the position of a moment ago, since the log's start is known only from the next fetch.
   */
  private void passFiltered(TopicPartition id, Partition partition) {
    if (partition.next != UNKNOWN
        && partition.earlierPosition > partition.next
        && consumer.fetchedLogStart(id).orElse(Long.MAX_VALUE) <= partition.next) {
      partition.next = partition.earlierPosition;
    }
    partition.earlierPosition = consumer.position(id).orElse(UNKNOWN);
  }

  private boolean isJump(TopicPartition id, Partition partition, long offset) {
    if (partition.next == UNKNOWN || offset == partition.next) {
      return false;
    }
    // With no consumer to ask, more than a transaction's marker after a seek counts as a jump.
    return offset < partition.next
        || consumer
            .fetchedLogStart(id)
            .map(start -> start > partition.next)
            .orElse(partition.wasSought && offset > partition.next + 1);
  }

  private void jumped(TopicPartition id, Partition partition, long offset) {
    long wanted = partition.next;
    count(id, new Jump(wanted, offset));
    String cause =
        offset > wanted
            ? "Offsets %d to %d were deleted before the peer had them. Raise the topic's retention."
                .formatted(wanted, offset - 1)
            : "The log ends before that, so the topic was made anew or cut short.";
    log.warn(
        () ->
            "%s was to read %s from offset %d, but reads on from %d. %s"
                .formatted(task, id, wanted, offset, cause));
    partition.untoldFrom = partition.untoldFrom == NO_JUMP ? wanted : partition.untoldFrom;
    partition.untoldAt = offset > wanted ? offset : 0;
    partition.next = offset;
    hasUntold = true;
  }

  /** A sink that reads ahead meets a deletion twice: then, and when it goes back for its peer. */
  private void count(TopicPartition id, Jump jump) {
    Jump last = counted.put(id, jump);
    long known =
        last == null
            ? 0
            : Math.max(0, Math.min(last.to(), jump.to()) - Math.max(last.from(), jump.from()));
    jumps.addAndGet(known > 0 ? 0 : 1);
    missedOffsets.addAndGet(Math.max(0, jump.to() - jump.from() - known));
  }

  /** The offset that the peer expects in place of this record's, or {@link #NO_JUMP}. */
  long expectedBefore(SinkRecord record) {
    Partition partition = hasUntold ? partitions.get(OffsetTracker.partitionOf(record)) : null;
    return partition == null || record.originalKafkaOffset() < partition.untoldAt
        ? NO_JUMP
        : partition.untoldFrom;
  }

  /** Notes that the link has taken a message of this record. */
  void sent(SinkRecord record) {
    if (expectedBefore(record) != NO_JUMP) {
      partitions.computeIfAbsent(OffsetTracker.partitionOf(record), _ -> new Partition())
              .untoldFrom =
          NO_JUMP;
      hasUntold = partitions.values().stream().anyMatch(each -> each.untoldFrom != NO_JUMP);
    }
  }
}
