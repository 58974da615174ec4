package io.rdmaconnect.connector.source;

import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.OutboundRecord;
import java.util.Arrays;
import java.util.List;

/** A view that moves over values of one length in one array, as a link's does. */
final class AlikeMessages implements InboundRecord {
  private static final int PADDING = 32;

  int index;

  private final byte[] array;
  private final int count;
  private final int length;
  private final long firstPosition;
  private final boolean offersFollowers;

  AlikeMessages(List<byte[]> values, long firstPosition, boolean offersFollowers) {
    this.firstPosition = firstPosition;
    this.offersFollowers = offersFollowers;
    count = values.size();
    length = values.getFirst().length;
    array = new byte[count * stride()];
    for (int i = 0; i < count; i++) {
      System.arraycopy(values.get(i), 0, array, i * stride() + PADDING, length);
    }
  }

  @Override
  public int followers(int most) {
    return offersFollowers ? Math.min(most, count - index - 1) : 0;
  }

  @Override
  public int stride() {
    return PADDING + length;
  }

  @Override
  public void takeFollowers(int taken) {
    index += taken;
  }

  @Override
  public long position() {
    return firstPosition + index;
  }

  @Override
  public long receivedNanos() {
    return FakeInbound.ARRIVAL_NANOS + firstPosition;
  }

  @Override
  public long timestampNanos() {
    return OutboundRecord.NO_TIMESTAMP;
  }

  @Override
  public byte[] array() {
    return array;
  }

  @Override
  public int valueOffset() {
    return index * stride() + PADDING;
  }

  @Override
  public int valueLength() {
    return length;
  }

  @Override
  public byte[] value() {
    return Arrays.copyOfRange(array, valueOffset(), valueOffset() + length);
  }

  @Override
  public byte[] key() {
    return null;
  }

  @Override
  public List<Header> headers() {
    return List.of();
  }

  @Override
  public String topic() {
    return null;
  }

  @Override
  public int partition() {
    return -1;
  }

  @Override
  public long offset() {
    return -1;
  }
}
