package io.rdmaconnect.transport;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record to send. {@link Outbound#offer} copies it, so one object can serve every record. */
public final class OutboundRecord {
  public static final long NO_TIMESTAMP = Long.MIN_VALUE;

  /** Writes a value in its place in the link's buffer. */
  @FunctionalInterface
  public interface ValueWriter {
    /**
     * Writes every byte of the value from {@code offset} on, and nothing else. The array holds
     * other records, and is valid only during the call. If it throws, the record is not taken.
     */
    void write(byte[] array, int offset);
  }

  private byte @Nullable [] key;
  private byte @Nullable [] valueArray;
  private @Nullable ValueWriter valueWriter;
  private int valueOffset;
  private int valueLength = -1;
  private long timestampNanos = NO_TIMESTAMP;
  private List<Header> headers = List.of();
  private @Nullable String topic;
  private int partition = -1;
  private long offset = -1;
  private @Nullable Description description;

  public OutboundRecord key(byte @Nullable [] key) {
    this.key = key;
    return this;
  }

  public byte @Nullable [] key() {
    return key;
  }

  /** Sets the value; null is a tombstone. */
  public OutboundRecord value(byte @Nullable [] value) {
    valueArray = value;
    valueWriter = null;
    valueOffset = 0;
    valueLength = value == null ? -1 : value.length;
    return this;
  }

  @SuppressWarnings("ReferenceEquality")
  public OutboundRecord value(byte[] array, int from, int length) {
    Objects.checkFromIndexSize(from, length, array.length);
    // Storing a reference costs a GC barrier, and the array seldom changes.
    if (valueArray != array) {
      valueArray = array;
    }
    valueWriter = null;
    valueOffset = from;
    valueLength = length;
    return this;
  }

  /**
   * A value that is written once, straight into the link's buffer, when the link takes the record.
   * On {@code shm} the only copy is then the one into the receiver's ring.
   */
  public OutboundRecord value(int length, ValueWriter writer) {
    if (length < 0) {
      throw new IllegalArgumentException("A value's length is " + length + ". Give 0 or more.");
    }
    valueArray = null;
    valueWriter = writer;
    valueOffset = 0;
    valueLength = length;
    return this;
  }

  /** Puts the value's bytes at this offset. A tombstone has none. */
  public void writeValue(byte[] array, int at) {
    if (valueWriter != null) {
      valueWriter.write(array, at);
    } else if (valueArray != null) {
      System.arraycopy(valueArray, valueOffset, array, at, valueLength);
    }
  }

  public byte @Nullable [] valueArray() {
    return valueArray;
  }

  public int valueOffset() {
    return valueOffset;
  }

  /** The value's length, or -1 for null. */
  public int valueLength() {
    return valueLength;
  }

  /** Nanoseconds since the epoch. Paced replay follows these. */
  public OutboundRecord timestampNanos(long timestampNanos) {
    this.timestampNanos = timestampNanos;
    return this;
  }

  public long timestampNanos() {
    return timestampNanos;
  }

  public OutboundRecord headers(List<Header> headers) {
    this.headers = headers;
    return this;
  }

  public List<Header> headers() {
    return headers;
  }

  /** Says where in Kafka the record came from. A null topic says that it came from nowhere. */
  public OutboundRecord origin(@Nullable String topic, int partition, long offset) {
    this.topic = topic;
    this.partition = partition;
    this.offset = offset;
    return this;
  }

  /** Describes a record that has an origin, if it differs from the link's first description. */
  @SuppressWarnings("ReferenceEquality")
  public OutboundRecord description(@Nullable Description description) {
    // As with the value's array, an unchanged reference is not stored again.
    if (this.description != description) {
      this.description = description;
    }
    return this;
  }

  public @Nullable Description description() {
    return description;
  }

  public @Nullable String topic() {
    return topic;
  }

  public int partition() {
    return partition;
  }

  public long offset() {
    return offset;
  }
}
