package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.worker.ConsumerView;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Holds each key's newest record while a table's topic is read from its start, so that the reader
 * never sees a value that has been replaced. An amplifier would follow each of them.
 */
final class TableSnapshot {
  private static final int RECORD_HEAP_BYTES = 512;

  /** With no consumer to ask, a topic counts as read once it has given nothing for this long. */
  private static final long QUIET_NANOS = 2_000_000_000;

  private final ConsumerView consumer;
  private final long maxBytes;
  private final boolean skipsOldValues;

  /** In the order of their offsets, since a partition that moves resumes after the last sent. */
  private final SequencedMap<ByteBuffer, SinkRecord> newest = new LinkedHashMap<>();

  private final Set<TopicPartition> unread = new HashSet<>();
  private final Map<TopicPartition, Long> ends = new HashMap<>();
  private long bytes;
  private long lastRecordNanos;
  private boolean holds;
  private boolean tableIsEmpty;
  private boolean owesReady;

  /** A paced replay is meant to show every value, so it skips none. */
  TableSnapshot(ConsumerView consumer, long maxBytes, boolean skipsOldValues) {
    this.consumer = consumer;
    this.maxBytes = maxBytes;
    this.skipsOldValues = skipsOldValues;
  }

  /** Forgets all, for a new reader. */
  void clear() {
    newest.clear();
    unread.clear();
    bytes = 0;
    holds = false;
    tableIsEmpty = true;
    owesReady = false;
  }

  /** Holds records back until these partitions have been read to their present end. */
  void begin(Collection<TopicPartition> partitions) {
    unread.addAll(partitions);
    partitions.forEach(ends::remove);
    lastRecordNanos = System.nanoTime();
    holds = skipsOldValues;
    owesReady = true;
  }

  void revoke(Set<TopicPartition> gone) {
    unread.removeAll(gone);
    newest.values().removeIf(record -> gone.contains(OffsetTracker.partitionOf(record)));
  }

  /** Takes a put's records, and returns those that are to be sent now. */
  Collection<SinkRecord> filter(Collection<SinkRecord> records) {
    if (!unread.isEmpty()) {
      followConsumer(!records.isEmpty());
    }
    if (!holds) {
      tableIsEmpty &= records.isEmpty();
      return records;
    }
    var due = new ArrayList<SinkRecord>();
    for (SinkRecord record : records) {
      byte[] key = RecordEncoder.bytesOf(record.keySchema(), record.key());
      if (key == null) {
        due.add(record); // The link refuses it, and errors.tolerance decides.
      } else {
        hold(ByteBuffer.wrap(key), record);
      }
    }
    if (bytes > maxBytes) {
      LoggerFactory.getLogger(TableSnapshot.class)
          .warn(
              "The newest values of {} keys pass {} bytes of heap, so the reader may see older values"
                  + " before its table is ready. Raise rdma.buffer.bytes.",
              newest.size(),
              maxBytes);
    }
    if (unread.isEmpty() || bytes > maxBytes) {
      due.addAll(newest.values());
      newest.clear();
      bytes = 0;
      holds = false;
      tableIsEmpty &= due.isEmpty();
    }
    return due;
  }

  /** Whether the reader is now to be told that its table is ready. True once for each fill. */
  boolean takeReady() {
    boolean ready = owesReady && unread.isEmpty() && !holds;
    owesReady &= !ready;
    return ready;
  }

  /** Whether records that were held back may still be waiting to be sent. */
  boolean isFilling() {
    return owesReady && skipsOldValues;
  }

  private void hold(ByteBuffer key, SinkRecord record) {
    SinkRecord older = newest.remove(key);
    bytes -= older == null ? 0 : heapBytes(key, older);
    if (record.value() != null || !tableIsEmpty) {
      newest.put(key, record);
      bytes += heapBytes(key, record);
    }
  }

  private void followConsumer(boolean gotRecords) {
    if (!consumer.isAvailable()) {
      long now = System.nanoTime();
      lastRecordNanos = gotRecords ? now : lastRecordNanos;
      unread.removeIf(_ -> now - lastRecordNanos > QUIET_NANOS);
      return;
    }
    if (!ends.keySet().containsAll(unread)) {
      consumer.logEnds(unread).forEach(ends::putIfAbsent);
    }
    unread.removeIf(
        id -> consumer.position(id).orElse(-1L) >= ends.getOrDefault(id, Long.MAX_VALUE));
  }

  private static long heapBytes(ByteBuffer key, SinkRecord record) {
    long headers = 0;
    for (var header : record.headers()) {
      headers += 64 + heapBytes(header.value());
    }
    return RECORD_HEAP_BYTES + 2L * key.capacity() + headers + heapBytes(record.value());
  }

  private static long heapBytes(@Nullable Object value) {
    return 32
        + switch (value) {
          case byte[] bytes -> bytes.length;
          case ByteBuffer bytes -> bytes.capacity();
          case String text -> 2L * text.length();
          case Collection<?> items -> items.stream().mapToLong(TableSnapshot::heapBytes).sum();
          case Map<?, ?> map -> heapBytes(map.keySet()) + heapBytes(map.values());
          case Struct struct ->
              struct.schema().fields().stream().mapToLong(it -> heapBytes(struct.get(it))).sum();
          case null, default -> 0;
        };
  }
}
