package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.PeerReport;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.RecordRefusedException;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.spi.PeerLimit;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Holds a sender's records from when they are offered until they are acknowledged. This class is
 * the user's side, and {@link SendCursor} is the link's.
 */
public final class SendBuffer {
  /** The kind of a placeholder in the queue, for a large record that is kept in its own array. */
  static final byte KIND_OUTSIZED = -1;

  private static final byte[] NO_TOPIC = new byte[0];

  /** The user's answer to a peer report: this connection may send from this position on. */
  record Restart(long connection, long position) {}

  /** The user's wish to end a connection. */
  record Dismissal(long connection, String reason) {}

  final ByteQueue queue;
  final Wakers wakers;
  final SentDescriptions descriptions;
  public final RunEnd runEnd;
  private final Map<Long, byte[]> outsized = new ConcurrentHashMap<>();
  private final AtomicLong outsizedBytes = new AtomicLong();
  private final SendTail tail;
  private final AtomicReference<@Nullable PeerReport> report = new AtomicReference<>();
  volatile Restart restart = new Restart(0, 0);

  /** The connection whose table is ready once the records before the position have landed. */
  volatile Restart ready = new Restart(0, 0);

  volatile Dismissal dismissal = new Dismissal(0, "");
  volatile Receipt receipt = Receipt.NONE;
  private volatile long acknowledged;
  volatile PeerLimit peerLimit = PeerLimit.NONE;
  private String lastTopic = "";
  private byte[] lastTopicBytes = NO_TOPIC;

  public SendBuffer(int capacity, Wakers wakers) {
    this(capacity, wakers, List.of());
  }

  public SendBuffer(int capacity, Wakers wakers, List<Description> first) {
    descriptions = new SentDescriptions(first);
    runEnd = new RunEnd(wakers);
    this.queue = new ByteQueue(capacity, wakers.oneThread());
    this.wakers = wakers;
    tail = new SendTail(queue, wakers.link());
  }

  /** Copies the record in, if there is room. Its payload is at most 1 GiB. */
  public boolean tryOffer(OutboundRecord record) {
    boolean taken = tryAppend(record, (int) RecordLayout.payloadBytes(record));
    flush();
    return taken;
  }

  /** As {@link #tryOffer}, but the link may not see the record before a {@link #flush}. */
  public boolean tryAppend(OutboundRecord record, int payloadBytes) {
    byte[] topic = topicBytes(record.topic());
    int length = payloadBytes + RecordLayout.overheadBytes(topic.length);
    if (length > queue.capacity() / 4) {
      return tryAppendOutsized(record, topic, length);
    }
    int entryBytes = Bytes.align(length);
    int at = tail.claim(entryBytes);
    if (at == ByteQueue.FULL) {
      return false;
    }
    if (entryBytes > length) {
      // The padding crosses the link, and must not show an earlier record's bytes.
      Bytes.putLong(queue.array, at + entryBytes - Long.BYTES, 0);
    }
    put(record, topic, queue.array, at, length);
    tail.add(entryBytes, record.valueLength());
    return true;
  }

  private boolean tryAppendOutsized(OutboundRecord record, byte[] topic, int length) {
    if (outsizedBytes.get() > Math.max(0, queue.capacity() - length)) {
      return false;
    }
    int at = tail.claim(RecordLayout.HEADER_BYTES);
    if (at == ByteQueue.FULL) {
      return false;
    }
    byte[] own = new byte[length];
    put(record, topic, own, 0, length);
    outsized.put(tail.records, own);
    outsizedBytes.addAndGet(length);
    Bytes.putInt(queue.array, at + RecordLayout.LENGTH, RecordLayout.HEADER_BYTES);
    queue.array[at + RecordLayout.KIND] = KIND_OUTSIZED;
    tail.add(RecordLayout.HEADER_BYTES, record.valueLength());
    flush();
    return true;
  }

  private void put(OutboundRecord record, byte[] topic, byte[] array, int at, int length) {
    RecordLayout.put(record, topic, tail.records, array, at, length);
    if (topic.length > 0) {
      Bytes.putInt(
          array, at + RecordLayout.ORIGIN_DESCRIPTION, descriptions.idOf(record.description()));
    }
  }

  public void flush() {
    tail.flush();
  }

  public long offered() {
    return tail.records();
  }

  public long valueBytes() {
    return tail.valueBytes();
  }

  public long acknowledged() {
    return Math.max(acknowledged, restart.position());
  }

  public long bufferedBytes() {
    return queue.size() + outsizedBytes.get();
  }

  public int capacity() {
    return queue.capacity();
  }

  /** What the connected peer takes. */
  public PeerLimit peerLimit() {
    return peerLimit;
  }

  public @Nullable PeerReport peerReport() {
    return report.get();
  }

  public void restart(PeerReport answered) {
    flush();
    // A report answered twice must not discard records that its peer is being sent.
    if (answered.connection() > restart.connection()) {
      restart = new Restart(answered.connection(), offered());
      report.updateAndGet(now -> answered.equals(now) ? null : now);
      wakers.link().run();
    }
  }

  public void markReady() {
    flush();
    ready = new Restart(restart.connection(), offered());
    wakers.link().run();
  }

  public void disconnect(String reason) {
    dismissal = new Dismissal(restart.connection(), reason);
    wakers.link().run();
  }

  public Rejections rejections() {
    return receipt.rejections();
  }

  void publishReport(long connection, List<PartitionPosition> partitions) {
    report.set(new PeerReport(connection, partitions));
    wakers.user().run();
  }

  void forgetPeer() {
    report.set(null);
    peerLimit = PeerLimit.NONE;
  }

  void publishAcknowledged(long position) {
    acknowledged = position;
    wakers.user().run();
  }

  boolean holdsOutsized() {
    return outsizedBytes.get() > 0;
  }

  byte[] outsized(long position) {
    return Objects.requireNonNull(outsized.get(position));
  }

  void releaseOutsized(long position) {
    outsizedBytes.addAndGet(-Objects.requireNonNull(outsized.remove(position)).length);
  }

  private byte[] topicBytes(@Nullable String topic) {
    if (topic == null) {
      return NO_TOPIC;
    }
    if (!topic.equals(lastTopic)) {
      byte[] bytes = topic.getBytes(StandardCharsets.UTF_8);
      if (bytes.length > RecordLayout.MAX_TOPIC_BYTES) {
        throw new RecordRefusedException("A topic's name has at most 255 bytes. Shorten it.");
      }
      lastTopic = topic;
      lastTopicBytes = bytes;
    }
    return lastTopicBytes;
  }
}
