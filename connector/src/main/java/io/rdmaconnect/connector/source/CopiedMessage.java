package io.rdmaconnect.connector.source;

import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.InboundRecord;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of a message that a converter cannot read yet, as when its registry is down. */
@SuppressWarnings("ArrayRecordComponent")
record CopiedMessage(
    long position,
    long receivedNanos,
    long timestampNanos,
    byte[] array,
    byte @Nullable [] key,
    List<Header> headers,
    @Nullable String topic,
    int partition,
    long offset)
    implements InboundRecord {

  static CopiedMessage copyOf(InboundRecord message) {
    return new CopiedMessage(
        message.position(),
        message.receivedNanos(),
        message.timestampNanos(),
        Objects.requireNonNull(message.value()),
        message.key(),
        List.copyOf(message.headers()),
        message.topic(),
        message.partition(),
        message.offset());
  }

  @Override
  public int valueOffset() {
    return 0;
  }

  @Override
  public int valueLength() {
    return array.length;
  }

  @Override
  public byte[] value() {
    return array.clone();
  }
}
