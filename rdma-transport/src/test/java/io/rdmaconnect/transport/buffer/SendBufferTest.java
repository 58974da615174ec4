package io.rdmaconnect.transport.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SendBufferTest {
  private static final int CAPACITY = 64 << 10;

  @Property(seed = "21", tries = 60)
  void everyUnacknowledgedRecordComesOutWholeHoweverTheStepsFall(
      @ForAll long seed, @ForAll boolean oneThread) {
    var random = new SplittableRandom(seed);
    SendBuffer buffer = buffer(oneThread);
    var cursor = new SendCursor(buffer, Outbound.Reconnect.RESEND);
    List<Integer> lengths = new ArrayList<>();
    for (int step = 0; step < 600; step++) {
      switch (random.nextInt(12)) {
        case 0, 1, 2 -> appendAlike(buffer, lengths, random);
        case 3, 4 -> buffer.flush();
        case 5, 6, 7, 8 -> sendSome(cursor, lengths, random.nextInt(CAPACITY / 2));
        case 9 -> cursor.acknowledge(cursor.position() - random.nextInt(200));
        case 10 -> cursor.acknowledge(cursor.position());
        default -> cursor.disconnected();
      }
    }
    buffer.flush();
    cursor.lookForRecords();
    while (cursor.hasNext()) {
      sendSome(cursor, lengths, CAPACITY);
    }
    cursor.acknowledge(cursor.position());

    assertThat(buffer.acknowledged()).isEqualTo(lengths.size()).isEqualTo(buffer.offered());
    assertThat(buffer.valueBytes()).isEqualTo(lengths.stream().mapToLong(it -> it).sum());
    assertThat(buffer.bufferedBytes()).isZero();
  }

  @Example
  void aBufferThatHasStartedAgainStillHoldsItsWholeCapacity() {
    SendBuffer buffer = buffer(true);
    var cursor = new SendCursor(buffer, Outbound.Reconnect.RESEND);
    var record = new OutboundRecord().value(new byte[1024 - RecordLayout.HEADER_BYTES]);
    for (int i = 0; i < 64; i++) {
      assertThat(buffer.tryOffer(record)).isTrue();
    }
    cursor.lookForRecords();
    cursor.skipTo(64);
    cursor.acknowledge(20);
    for (int i = 0; i < 20; i++) {
      assertThat(buffer.tryOffer(record)).isTrue();
    }
    cursor.lookForRecords();
    cursor.skipTo(84);
    cursor.acknowledge(84);

    int taken = 0;
    while (buffer.tryOffer(record)) {
      taken++;
    }

    cursor.lookForRecords();
    assertThat(cursor.hasNext()).isTrue();
    assertThat(cursor.start()).isZero();
    assertThat(taken).isEqualTo(64);
  }

  @Example
  void sharedHeadersAreTheSameBytesAndDoNotFollowTheirSource() {
    byte[] value = {1, 2, 3};
    List<Header> headers = List.of(new Header("größe", value), new Header("none", null));
    List<Header> shared = Header.shared(headers);
    byte[] plain = bytesWith(headers);
    value[0] = 9;

    assertThat(RecordLayout.fault(plain, 0)).isNull();
    assertThat(bytesWith(shared)).isEqualTo(plain);
    assertThat(shared.getFirst().value()).containsExactly(1, 2, 3);
  }

  private static byte[] bytesWith(List<Header> headers) {
    SendBuffer buffer = buffer(true);
    buffer.tryOffer(new OutboundRecord().key(new byte[2]).origin("t", 1, 2).headers(headers));
    return Arrays.copyOf(buffer.queue.array, (int) buffer.bufferedBytes());
  }

  private static SendBuffer buffer(boolean oneThread) {
    return new SendBuffer(CAPACITY, new Wakers(() -> {}, () -> {}, oneThread));
  }

  private static void appendAlike(
      SendBuffer buffer, List<Integer> lengths, SplittableRandom random) {
    int length = random.nextInt(20) == 0 ? random.nextInt(CAPACITY / 2) : random.nextInt(40);
    for (int left = random.nextInt(300); left > 0; left--) {
      if (!buffer.tryAppend(new OutboundRecord().value(value(lengths.size(), length)), length)) {
        return;
      }
      lengths.add(length);
    }
  }

  @Example
  void aValueIsWrittenInItsPlaceAndAWriterThatThrowsAddsNothing() {
    SendBuffer buffer = buffer(false);
    var cursor = new SendCursor(buffer, Outbound.Reconnect.RESEND);
    var record = new OutboundRecord();
    List<Integer> lengths = List.of(13, 0, CAPACITY / 2, 104);
    for (int length : lengths) {
      byte filling = (byte) buffer.offered();
      record.value(
          length,
          (_, _) -> {
            throw new ArithmeticException();
          });
      assertThatThrownBy(() -> buffer.tryOffer(record)).isInstanceOf(ArithmeticException.class);
      record.value(length, (array, at) -> Arrays.fill(array, at, at + length, filling));
      assertThat(buffer.tryOffer(record)).isTrue();
    }

    lengths.forEach(_ -> sendSome(cursor, lengths, 0));
    assertThat(cursor.position()).isEqualTo(buffer.offered()).isEqualTo(lengths.size());
  }

  private static void sendSome(SendCursor cursor, List<Integer> lengths, int room) {
    cursor.lookForRecords();
    if (!cursor.hasNext()) {
      return;
    }
    byte[] array = cursor.array();
    int at = cursor.start();
    long position = cursor.position();
    if (room % 2 == 0 || cursor.advanceBatch(room) == 0) {
      int most = 1 + room % 200;
      int alike = cursor.countAlike(most);
      assertThat(lengths.subList((int) position, (int) position + alike))
          .hasSizeBetween(1, most)
          .containsOnly(lengths.get((int) position));
      cursor.advance(alike);
    }
    for (; position < cursor.position(); position++) {
      int from = RecordLayout.valueStart(array, at);
      byte[] value = Arrays.copyOfRange(array, from, from + RecordLayout.valueLength(array, at));
      assertThat(RecordLayout.position(array, at)).isEqualTo(position);
      assertThat(value).isEqualTo(value(position, lengths.get((int) position)));
      at += Bytes.align(RecordLayout.length(array, at));
    }
  }

  private static byte[] value(long position, int length) {
    byte[] value = new byte[length];
    Arrays.fill(value, (byte) position);
    return value;
  }
}
