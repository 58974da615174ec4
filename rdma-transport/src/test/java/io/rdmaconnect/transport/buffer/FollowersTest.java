package io.rdmaconnect.transport.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.spi.NanoClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** A handler that takes the records that follow the one it is given. */
class FollowersTest {
  private static final class Taker implements InboundHandler {
    final List<String> seen = new ArrayList<>();
    int followers;
    private final Random random;

    Taker(Random random) {
      this.random = random;
    }

    @Override
    public void onConnect(InboundStream stream) {}

    @Override
    public void onRecord(InboundStream stream, InboundRecord record) {
      int offered = record.followers(random.nextInt(30));
      int count = random.nextInt(offered + 1);
      for (int i = 0; i <= count; i++) {
        long value = Bytes.getLong(record.array(), record.valueOffset() + i * record.stride());
        seen.add(
            describe(record.position() + i, value, record.valueLength(), record.key() != null));
      }
      assertThat(record.key() == null || offered == 0).as("a key has no followers").isTrue();
      assertThatThrownBy(() -> record.takeFollowers(record.followers(Integer.MAX_VALUE) + 1))
          .isInstanceOf(IndexOutOfBoundsException.class);
      long last = record.position() + count;
      record.takeFollowers(count);
      assertThat(record.position()).isEqualTo(last);
      followers += count;
      if (random.nextInt(10) == 0) {
        throw new CancellationException();
      }
    }
  }

  private static String describe(long position, long value, int length, boolean hasKey) {
    return position + " " + value + " " + length + " " + hasKey;
  }

  @Property(seed = "17", tries = 50)
  void eachRecordIsSeenOnceAndCountedWithinTheLimit(@ForAll long seed) {
    var random = new Random(seed);
    var buffer =
        new ReceiveBuffer(1 << 20, false, new Wakers(() -> {}, () -> {}, false), NanoClock.SYSTEM);
    Stream stream = buffer.open(new Stream.Sender("rig", "peer"));
    List<String> sent = new ArrayList<>();
    for (int batch = 0; batch < 5; batch++) {
      int start = buffer.claimRecords(stream, 8192);
      int at = start;
      for (int i = 0; i < 100; i++) {
        int length = random.nextInt(20) == 0 ? 13 : 16;
        boolean hasKey = i / 10 == batch;
        long value = random.nextLong();
        RecordLayout.putHeader(buffer.array(), at, sent.size(), 0, hasKey ? 0 : -1, length);
        Bytes.putLong(buffer.array(), at + RecordLayout.HEADER_BYTES, value);
        sent.add(describe(sent.size(), value, length, hasKey));
        at += RecordLayout.HEADER_BYTES + Bytes.align(length);
      }
      buffer.commitRecords(stream, at - start, 100, 0);
    }

    var taker = new Taker(random);
    for (var cursor = new ReceiveCursor(buffer); cursor.hasEvents(); ) {
      int limit = 1 + random.nextInt(150);
      int before = taker.seen.size();
      try {
        assertThat(cursor.read(taker, limit)).isBetween(taker.seen.size() - before, limit);
      } catch (CancellationException planned) {
        assertThat(taker.seen.size() - before).isLessThanOrEqualTo(limit);
      }
    }

    assertThat(taker.seen).isEqualTo(sent);
    assertThat(taker.followers).isPositive();
    assertThat(stream.counters().taken()).isEqualTo(sent.size());
  }
}
