package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.InboundRecord;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a valid record in place. One view serves all records. */
final class RecordView implements InboundRecord {
  private byte[] bytes = new byte[0];
  private int at;
  private long receivedNanos;

  /** Where the records that may follow this one end, and how many of them may be taken. */
  private int end;

  private int mayTake;
  private int taken;
  private byte[] lastTopicBytes = new byte[0];
  private String lastTopic = "";

  void wrap(byte[] bytes, int at, long receivedNanos) {
    wrap(bytes, at, receivedNanos, at, 0);
  }

  @SuppressWarnings("ReferenceEquality")
  void wrap(byte[] bytes, int at, long receivedNanos, int end, int mayTake) {
    this.end = end;
    this.mayTake = mayTake;
    taken = 0;
    // Storing a reference costs a GC barrier, and the array seldom changes.
    if (this.bytes != bytes) {
      this.bytes = bytes;
    }
    this.at = at;
    this.receivedNanos = receivedNanos;
  }

  @Override
  public long position() {
    return RecordLayout.position(bytes, at);
  }

  @Override
  public long receivedNanos() {
    return receivedNanos;
  }

  @Override
  public long timestampNanos() {
    return RecordLayout.timestamp(bytes, at);
  }

  @Override
  public byte[] array() {
    return bytes;
  }

  @Override
  public int valueOffset() {
    return RecordLayout.valueStart(bytes, at);
  }

  @Override
  public int valueLength() {
    return RecordLayout.valueLength(bytes, at);
  }

  @Override
  public byte @Nullable [] value() {
    return copy(valueOffset(), valueLength());
  }

  @Override
  public byte @Nullable [] key() {
    return copy(RecordLayout.keyStart(bytes, at), RecordLayout.keyLength(bytes, at));
  }

  @Override
  public int payloadBytes() {
    return RecordLayout.payloadBytes(bytes, at);
  }

  @Override
  public int headerCount() {
    return Bytes.getUnsignedShort(bytes, at + RecordLayout.HEADER_COUNT);
  }

  @Override
  public List<Header> headers() {
    int count = headerCount();
    if (count == 0) {
      return List.of();
    }
    List<Header> headers = new ArrayList<>(count);
    int next = RecordLayout.topicStart(bytes, at) + RecordLayout.topicLength(bytes, at);
    while (headers.size() < count) {
      int nameLength = Bytes.getUnsignedShort(bytes, next);
      int valueLength = Bytes.getInt(bytes, next + Short.BYTES);
      next += RecordLayout.HEADER_PREFIX_BYTES;
      String name = new String(bytes, next, nameLength, StandardCharsets.UTF_8);
      headers.add(new Header(name, copy(next + nameLength, valueLength)));
      next += nameLength + Math.max(valueLength, 0);
    }
    return List.copyOf(headers);
  }

  @Override
  public int followers(int most) {
    int count = Math.min(most, mayTake - taken);
    if (count <= 0 || RecordLayout.keyLength(bytes, at) >= 0 || hasOrigin()) {
      return 0;
    }
    int limit = (int) Math.min(end, at + (count + 1L) * stride());
    return (RecordLayout.endOfAlike(bytes, at, limit) - at) / stride() - 1;
  }

  @Override
  public int stride() {
    return Bytes.align(RecordLayout.length(bytes, at));
  }

  @Override
  public void takeFollowers(int count) {
    Objects.checkIndex(count, followers(count) + 1);
    at += count * stride();
    taken += count;
  }

  /** How many followers the handler has taken since the last wrap. */
  int taken() {
    return taken;
  }

  @Override
  public @Nullable String topic() {
    if (!hasOrigin()) {
      return null;
    }
    int from = RecordLayout.topicStart(bytes, at);
    int to = from + RecordLayout.topicLength(bytes, at);
    if (!Arrays.equals(bytes, from, to, lastTopicBytes, 0, lastTopicBytes.length)) {
      lastTopicBytes = Arrays.copyOfRange(bytes, from, to);
      lastTopic = new String(lastTopicBytes, StandardCharsets.UTF_8);
    }
    return lastTopic;
  }

  @Override
  public int partition() {
    return hasOrigin() ? Bytes.getInt(bytes, at + RecordLayout.ORIGIN_PARTITION) : -1;
  }

  @Override
  public long offset() {
    return hasOrigin() ? Bytes.getLong(bytes, at + RecordLayout.ORIGIN_OFFSET) : -1;
  }

  @Override
  public int descriptionId() {
    return hasOrigin() ? Bytes.getInt(bytes, at + RecordLayout.ORIGIN_DESCRIPTION) : 0;
  }

  private boolean hasOrigin() {
    return RecordLayout.topicLength(bytes, at) > 0;
  }

  private byte @Nullable [] copy(int from, int length) {
    return length < 0 ? null : Arrays.copyOfRange(bytes, from, from + length);
  }
}
