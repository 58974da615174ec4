package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.PeerReport;
import io.rdmaconnect.transport.RecordRefusedException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Holds a sender's records from when they are offered until they are acknowledged. This class is
 * the user's side, and {@link SendCursor} is the link's.
 */
public final class SendBuffer {
  /** Stands in the queue for a record that has an array of its own. */
  static final byte KIND_OUTSIZED = -1;

  private static final byte[] NO_TOPIC = new byte[0];

  // Written for each record, so they have a cache line that the link's thread does not read.
  private static final int OFFERED = 16;
  private static final int VALUE_BYTES = 17;
  private static final int UNFLUSHED_BYTES = 18;

  /** Lets the link work on a long batch while the user still adds to it. */
  private static final int FLUSH_AFTER_BYTES = 128 << 10;

  /** The user's leave for a connection to go on, from a position. */
  record Restart(long connection, long position) {}

  final ByteQueue queue;
  final Wakers wakers;
  private final Map<Long, byte[]> outsized = new ConcurrentHashMap<>();
  private final AtomicLong outsizedBytes = new AtomicLong();
  private final AtomicLongArray counts = new AtomicLongArray(32);
  private final AtomicReference<@Nullable PeerReport> report = new AtomicReference<>();
  private volatile Restart restart = new Restart(0, 0);
  private volatile long acknowledged;
  private volatile PeerLimit peerLimit = PeerLimit.NONE;
  private String lastTopic = "";
  private byte[] lastTopicBytes = NO_TOPIC;

  public SendBuffer(int capacity, Wakers wakers) {
    this.queue = new ByteQueue(capacity);
    this.wakers = wakers;
  }

  /** The bytes of a record that count against a limit on a ring. */
  public static long payloadBytes(OutboundRecord record) {
    return RecordLayout.payloadBytes(record);
  }

  /** Copies the record in, if there is room. Its payload is at most 1 GiB. */
  public boolean tryOffer(OutboundRecord record) {
    boolean taken = tryAppend(record);
    flush();
    return taken;
  }

  /** As {@link #tryOffer}, but the link may not see the record before a {@link #flush}. */
  public boolean tryAppend(OutboundRecord record) {
    byte[] topic = topicBytes(record.topic());
    int length = (int) payloadBytes(record) + RecordLayout.overheadBytes(topic.length);
    long position = counts.getPlain(OFFERED);
    boolean fitsQueue = length <= queue.capacity() / 4;
    int entryBytes = fitsQueue ? Bytes.align(length) : RecordLayout.HEADER_BYTES;
    if (!fitsQueue && outsizedBytes.get() > Math.max(0, queue.capacity() - length)) {
      return false;
    }
    int at = queue.claim(entryBytes, 0);
    if (at == ByteQueue.FULL) {
      return false;
    }
    byte[] array = queue.array();
    if (fitsQueue) {
      // The padding crosses the link, and must not show an earlier record's bytes.
      Bytes.putLong(array, at + entryBytes - Long.BYTES, 0);
      RecordLayout.put(record, topic, position, array, at);
    } else {
      byte[] own = new byte[length];
      RecordLayout.put(record, topic, position, own, 0);
      outsized.put(position, own);
      outsizedBytes.addAndGet(length);
      Bytes.putInt(array, at + RecordLayout.LENGTH, entryBytes);
      array[at + RecordLayout.KIND] = KIND_OUTSIZED;
    }
    counts.setRelease(OFFERED, position + 1);
    counts.setRelease(
        VALUE_BYTES, counts.getPlain(VALUE_BYTES) + Math.max(record.valueLength(), 0));
    queue.append(entryBytes);
    long unflushed = counts.getPlain(UNFLUSHED_BYTES) + length;
    counts.setPlain(UNFLUSHED_BYTES, unflushed);
    if (unflushed >= FLUSH_AFTER_BYTES) {
      flush();
    }
    return true;
  }

  public void flush() {
    if (counts.getPlain(UNFLUSHED_BYTES) > 0) {
      counts.setPlain(UNFLUSHED_BYTES, 0);
      queue.publish();
      wakers.link().run();
    }
  }

  public long offered() {
    return counts.getAcquire(OFFERED);
  }

  public long valueBytes() {
    return counts.getAcquire(VALUE_BYTES);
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

  Restart lastRestart() {
    return restart;
  }

  void publishReport(long connection, List<PartitionPosition> partitions) {
    report.set(new PeerReport(connection, partitions));
    wakers.user().run();
  }

  void forgetPeer() {
    report.set(null);
    peerLimit = PeerLimit.NONE;
  }

  void publishLimit(PeerLimit limit) {
    peerLimit = limit;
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
