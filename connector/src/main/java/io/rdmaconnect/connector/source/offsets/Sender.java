package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.transport.Acknowledgements;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Rejections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What one run's sender is owed: acknowledgements, and the count of its messages that were not
 * kept. Its records may be confirmed after the connection that brought them. Any thread may call
 * the synchronized methods, which take no other lock but that of {@link RefusedSamples}.
 */
public final class Sender {
  /** Refused samples that no record's header reports yet. */
  public record Unmarked(long samples, boolean liesEarlier) {}

  private static final int MAX_REMEMBERED = 1024;
  private static final byte[] NO_NOTE = {};

  final Acknowledgements acknowledgements = new Acknowledgements(0, this::onSafe);

  // The task's thread alone uses these.
  Map<String, ?> partition;
  @Nullable Batch openBatch;
  boolean isResumed;
  long nextBatchNumber;
  long lastBatchWithSamples;
  StreamOffset lastOffset;

  /** Null on {@code send}, whose senders cannot be told anything. */
  private @Nullable InboundStream connection;

  private Rejections told = Rejections.NONE;
  private String latestReason = "";

  /** Rejections that no acknowledgement covers yet, by the position after them. */
  private final NavigableMap<Long, Long> untold = new TreeMap<>();

  /** The newest that have been told. An offset that is stored late may lie before some of them. */
  private final NavigableMap<Long, Long> lastTold = new TreeMap<>();

  /** The position of a message that has been counted as rejected, though it has samples to come. */
  private long partlyRefused = -1;

  /** The offset before each batch that has a record to send again, by the batch's number. */
  private final NavigableMap<Long, StreamOffset> held = new TreeMap<>();

  /** The offset at the end of each batch that is not yet acknowledged, if it has counts. */
  private final NavigableMap<Long, StreamOffset> ends = new TreeMap<>();

  private final Set<Integer> partitions = new TreeSet<>();
  private volatile String topic = "";
  private volatile int lastPartition = -1;

  /** On {@code send}, one connection may carry several runs, and one run several connections. */
  volatile RefusedSamples refused = new RefusedSamples();

  private volatile @Nullable Unmarked unmarked;
  boolean storesOffsets = true;

  Sender(Map<String, ?> partition, StreamOffset start) {
    this.partition = partition;
    lastOffset = start;
  }

  /** For a record about a stream, which must leave the stream's own offset as it is. */
  public static Sender withNoOffsets(String stream) {
    var sender = new Sender(Map.of("runs", stream), StreamOffset.start(0));
    sender.storesOffsets = false;
    return sender;
  }

  /** Where Kafka has put the samples, which a transform may have chosen. */
  public synchronized RunRecord.Place place(String ownTopic) {
    return new RunRecord.Place(topicOr(ownTopic), List.copyOf(partitions), isResumed);
  }

  /** The topic of that place. It takes no lock, as the task asks at each poll. */
  public String topicOr(String ownTopic) {
    return topic.isEmpty() ? ownTopic : topic;
  }

  void wrote(RecordMetadata metadata) {
    if (metadata.partition() != lastPartition) {
      synchronized (this) {
        topic = metadata.topic();
        partitions.add(metadata.partition());
        lastPartition = metadata.partition();
      }
    }
  }

  /** The first batch to end at a position is the one whose confirmation acknowledges it. */
  synchronized void endBatchAt(StreamOffset end) {
    if (connection != null && end.counts != null) {
      ends.putIfAbsent(end.position, end.copy());
    }
  }

  /** The records from here on are another run's, and so begin a batch of their own. */
  void changeRun(RefusedSamples ofThatRun) {
    refused = ofThatRun;
    openBatch = null;
  }

  /** Acknowledges on this connection from now on. Kafka has all before the safe position. */
  void connect(InboundStream newest, long safePosition, Rejections known) {
    synchronized (this) {
      connection = newest;
      // The first receipt replaces the one that the sender holds, so it needs the counts too.
      if (lastOffset.position == safePosition && safePosition > 0) {
        endBatchAt(lastOffset);
      }
      if (known.count() > told.count()) {
        told = known;
        untold.headMap(safePosition, true).clear();
      }
    }
    acknowledgements.confirm(acknowledgements.add(safePosition));
    onSafe(acknowledgements.safePosition());
  }

  /** A copy of the offset of the last record submitted, for a record that moves nothing on. */
  public StreamOffset currentOffset() {
    return lastOffset.copy();
  }

  synchronized void reject(long count, long positionAfter, String reason) {
    if (connection != null && count > 0) {
      untold.merge(positionAfter, count, Long::sum);
      latestReason = reason;
    }
  }

  /**
   * Notes a record that Kafka refused. A message counts once, however many of its samples are
   * refused, and from its first: an offset within it must not pass the refusal.
   */
  synchronized void refuse(Draft draft, String reason) {
    long position = draft.offset().position;
    boolean endsWithin = draft.offset().sample > 0;
    boolean startsCounted = position - draft.endedMessages() == partlyRefused;
    reject(
        draft.endedMessages() + (endsWithin ? 1L : 0L) - (startsCounted ? 1 : 0), position, reason);
    partlyRefused = endsWithin ? position : -1;
  }

  private synchronized void onSafe(long position) {
    if (!untold.isEmpty()) {
      told = told.plus(sum(untold.headMap(position, true)), latestReason);
      untold.headMap(position, true).forEach((at, count) -> lastTold.merge(at, count, Long::sum));
      untold.headMap(position, true).clear();
      while (lastTold.size() > MAX_REMEMBERED) {
        lastTold.pollFirstEntry();
      }
    }
    if (connection != null) {
      StreamOffset end = ends.get(position);
      byte[] note =
          end == null || end.counts == null
              ? NO_NOTE
              : OffsetNote.write(end, refused.settleAt(position, end.counts));
      ends.headMap(position, false).clear();
      connection.acknowledge(new Receipt(position, told, note));
    }
  }

  synchronized long rejectedBefore(long position) {
    return told.count()
        + sum(untold.headMap(position, true))
        - sum(lastTold.tailMap(position, false));
  }

  private static long sum(Map<Long, Long> counts) {
    return counts.values().stream().reduce(0L, Long::sum);
  }

  synchronized void hold(long batch, @Nullable StreamOffset before) {
    if (before != null) {
      held.put(batch, before);
    }
  }

  synchronized void release(long batch) {
    held.remove(batch);
  }

  /**
   * What to store for this batch's offset. The worker counts a record that its producer failed as
   * done, so it would store an offset past a record that Kafka does not have.
   */
  synchronized StreamOffset storable(StreamOffset offset, long batch) {
    return !held.isEmpty() && held.firstKey() <= batch ? held.firstEntry().getValue() : offset;
  }

  synchronized void markLater(long samples, boolean liesEarlier) {
    Unmarked before = unmarked;
    unmarked =
        before == null
            ? new Unmarked(samples, liesEarlier)
            : new Unmarked(before.samples() + samples, before.liesEarlier() || liesEarlier);
  }

  /** The task's thread calls this for each record, so it takes no lock in the usual case. */
  public @Nullable Unmarked takeUnmarked() {
    if (unmarked == null) {
      return null;
    }
    synchronized (this) {
      Unmarked taken = unmarked;
      unmarked = null;
      return taken;
    }
  }
}
