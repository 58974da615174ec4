package io.rdmaconnect.transport.protocol.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.ReceiveCursor;
import io.rdmaconnect.transport.buffer.Wakers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameReceiverTest {
  private static final int MORE_THAN_FIT = 2000;
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final SimulatedChannel channel = new SimulatedChannel("rig");
  private final Collector user = new Collector();
  private ReceiveBuffer buffer;
  private ReceiveCursor cursor;
  private FrameReceiver receiver;
  private long nowNanos = -1L << 50;

  @Test
  void blockHoldsTheSenderBackAndLosesNothing() {
    start(false);
    arrive(MORE_THAN_FIT);
    pass(Duration.ZERO);
    assertThat(channel.arrived).isNotEmpty();

    while (cursor.read(user, Integer.MAX_VALUE) > 0) {
      pass(Duration.ZERO);
    }

    assertThat(user.records)
        .extracting(record -> ByteBuffer.wrap(record.value()).getInt())
        .isEqualTo(IntStream.range(0, MORE_THAN_FIT).boxed().toList());
  }

  @Test
  void dropNeverHoldsTheSenderBackAndCountsEveryFrame() {
    start(true);
    arrive(MORE_THAN_FIT);
    pass(Duration.ZERO);
    assertThat(channel.arrived).isEmpty();

    while (cursor.read(user, Integer.MAX_VALUE) + buffer.doWork() > 0) {}

    assertThat(user.dropped).isPositive().isEqualTo(MORE_THAN_FIT - user.records.size());
  }

  @Test
  void aPeerThatWeHoldBackIsNeitherSilentNorProbed() {
    start(false);
    arrive(MORE_THAN_FIT);
    pass(Duration.ZERO);

    pass(Duration.ofHours(1));

    assertThat(receiver.failsProbe(nowNanos)).isFalse();
    assertThat(channel.probes).isZero();
  }

  @Test
  void aSilentPeerIsProbedOnceInEachTimeoutAndKeptWhileItAnswers() {
    start(true);
    pass(TIMEOUT);
    assertThat(channel.probes).isZero();

    for (int i = 0; i < 5; i++) {
      pass(Duration.ofMillis(1));
      pass(TIMEOUT);
    }

    assertThat(channel.probes).isEqualTo(5);
  }

  @Test
  void aPeerThatDoesNotAnswerAProbeIsDropped() {
    start(true);
    channel.answersProbes = false;
    pass(TIMEOUT.plusMillis(1));

    assertThatThrownBy(() -> pass(TIMEOUT.plusMillis(1)))
        .hasMessageContaining("does not answer a probe");
  }

  @Test
  void framesThatCameBeforeADisconnectAreDeliveredBeforeTheEnd() {
    start(true);
    arrive(100);
    channel.breakWith(LinkException.orderly("Goodbye."));

    assertThatThrownBy(() -> pass(Duration.ZERO)).hasMessage("Goodbye.");
    receiver.end("Goodbye.", true);
    cursor.read(user, Integer.MAX_VALUE);

    assertThat(user.records).hasSize(100);
    assertThat(user.endings).containsExactly("Goodbye.");
  }

  @Test
  void aSecondConnectionFromOneHostEndsTheQuietStreamButNotItsConnection() {
    start(true);
    arrive(2);
    pass(Duration.ZERO);
    pass(Duration.ofSeconds(2));
    var second = new SimulatedChannel("rig");
    second.arrived.add(new byte[8]);

    new FrameReceiver(
            second,
            buffer,
            LinkFixture.settings(
                Direction.INBOUND, "rdma.protocol=send", "rdma.listen=192.0.2.1:1"))
        .doWork(nowNanos);
    arrive(1);
    pass(Duration.ZERO);

    cursor.read(user, Integer.MAX_VALUE);
    assertThat(user.endings).singleElement().asString().contains("a new sender on its host");
    assertThat(user.records)
        .extracting(got -> user.streams.indexOf(got.stream()))
        .containsExactly(0, 0, 1, 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void framesOfAnyLengthAreWholeOrCountedHoweverThePollsFall(boolean drops) {
    var random = new SplittableRandom(17);
    start(drops);
    List<byte[]> frames = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      for (int left = random.nextInt(12); left > 0; left--) {
        byte[] frame = new byte[random.nextInt(random.nextInt(8) == 0 ? 4097 : 200)];
        random.nextBytes(frame);
        frames.add(frame);
        channel.arrived.add(frame);
      }
      receiver.doWork(nowNanos);
      cursor.read(user, random.nextInt(10));
    }
    while (cursor.read(user, Integer.MAX_VALUE) + buffer.doWork() + receiver.doWork(nowNanos)
        > 0) {}

    assertThat(user.dropped > 0).isEqualTo(drops);
    assertThat(user.records.size() + user.dropped).isEqualTo(frames.size());
    assertThat(user.records).map(Collector.Got::position).isSorted().doesNotHaveDuplicates();
    assertThat(user.records)
        .allMatch(got -> Arrays.equals(got.value(), frames.get((int) got.position())));
    assertThat(buffer.streams().counters().getFirst().bytes())
        .isEqualTo(frames.stream().mapToLong(frame -> frame.length).sum());
  }

  @Test
  void aRejectedFrameIsReportedBetweenItsNeighbours() {
    start(true);
    arrive(2);
    channel.arrived.add(new byte[5000]);
    arrive(1);
    pass(Duration.ZERO);

    cursor.read(user, 1 + 2);
    assertThat(user.records).hasSize(2);
    cursor.read(user, 1);
    assertThat(user.records).hasSize(2);
    cursor.read(user, 1);
    assertThat(user.records).hasSize(3);
  }

  private void start(boolean drops) {
    buffer =
        new ReceiveBuffer(1 << 16, drops, new Wakers(() -> {}, () -> {}, true), () -> nowNanos);
    cursor = new ReceiveCursor(buffer);
    var settings =
        LinkFixture.settings(Direction.INBOUND, "rdma.protocol=send", "rdma.listen=192.0.2.1:1");
    receiver = new FrameReceiver(channel, buffer, settings);
    receiver.doWork(nowNanos);
  }

  private void arrive(int count) {
    for (int i = 0; i < count; i++) {
      channel.arrived.add(ByteBuffer.allocate(104).putInt(i).array());
    }
  }

  private void pass(Duration time) {
    nowNanos += time.toNanos();
    while (receiver.doWork(nowNanos) > 0) {}
  }
}
