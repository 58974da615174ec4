package io.rdmaconnect.transport;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A view of one received record, valid only until the handler returns. */
public interface InboundRecord {
  /** The record's place in its sender's run, from 0. On {@code send}, its place in the stream. */
  long position();

  /** Nanoseconds since the epoch at which the link took the record from the wire. */
  long receivedNanos();

  /** The sender's timestamp since the epoch, or {@link OutboundRecord#NO_TIMESTAMP}. */
  long timestampNanos();

  /** The array that holds the value. Reading it in place saves a copy. */
  byte[] array();

  int valueOffset();

  /** The value's length, or -1 for null. */
  int valueLength();

  /** A copy of the value. */
  byte @Nullable [] value();

  /** A copy of the key. */
  byte @Nullable [] key();

  List<Header> headers();

  default int headerCount() {
    return headers().size();
  }

  /** About the bytes of key, value and headers together. */
  default int payloadBytes() {
    byte[] key = key();
    int bytes = Math.max(valueLength(), 0) + (key == null ? 0 : key.length);
    for (Header header : headers()) {
      byte[] value = header.value();
      bytes += header.name().length() + (value == null ? 0 : value.length);
    }
    return bytes;
  }

  /** Which of its sender's descriptions it names. See {@link InboundStream#descriptionOf}. */
  default int descriptionId() {
    return 0;
  }

  /**
   * Counts the next records that the handler may {@linkplain #takeFollowers take} in this call, up
   * to {@code most}. Each has the next position, and this one's time of arrival and length. It has
   * only a value, which lies in {@link #array}, {@link #stride} bytes after the one before.
   */
  default int followers(int most) {
    return 0;
  }

  default int stride() {
    return 0;
  }

  /** Moves this view on by so many of its {@link #followers}, which are then not handed over. */
  default void takeFollowers(int count) {
    Objects.checkIndex(count, 1);
  }

  /** The Kafka topic that the record came from, or null if it came from none. */
  @Nullable String topic();

  /** The Kafka partition, or -1 with no topic. */
  int partition();

  /** The Kafka offset, or -1 with no topic. */
  long offset();
}
