package io.rdmaconnect.transport.protocol.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.buffer.SendBuffer;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.buffer.Wakers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FrameSenderTest {
  private SendBuffer buffer;
  private SendCursor cursor;
  private SimulatedChannel channel;
  private FrameSender sender;

  /** Negative, since the origin of a monotonic clock is arbitrary. */
  private long nowNanos = -1L << 50;

  @Test
  void aRecordIsAcknowledgedOnlyOnceItsSendHasCompleted() {
    start();
    offer(3, 8);
    pass(Duration.ZERO);
    assertThat(numbersSent()).containsExactly(0, 1, 2);
    assertThat(buffer.acknowledged()).isZero();

    channel.complete(2);
    pass(Duration.ZERO);

    assertThat(buffer.acknowledged()).isEqualTo(2);
  }

  @Test
  void aFullQueueHoldsRecordsBackAndCountsAStall() {
    start();
    offer(20, 8);

    pass(Duration.ZERO);

    assertThat(channel.sent).hasSize(SimulatedChannel.DEPTH);
    assertThat(cursor.stalls()).isOne();
  }

  @Test
  void waitsForTheStartDelayAndThenKeepsTheRate() {
    start("rdma.send.start.delay.ms=1000", "rdma.send.rate.limit=10");
    offer(5, 8);

    pass(Duration.ofMillis(999));
    assertThat(channel.sent).isEmpty();
    assertThat(sender.idleNanos(nowNanos)).isEqualTo(1_000_000);
    pass(Duration.ofMillis(1));
    assertThat(channel.sent).hasSize(1);
    pass(Duration.ofMillis(100));
    assertThat(channel.sent).hasSize(2);
  }

  @Test
  void givesUpOnAPeerThatNeverFinishesConnecting() {
    start();
    connect(false, "rdma.handshake.timeout.ms=500");
    offer(1, 8);
    pass(Duration.ofMillis(500));
    assertThat(channel.sent).isEmpty();

    assertThatThrownBy(() -> pass(Duration.ofMillis(1)))
        .hasMessageContaining("rdma.handshake.timeout.ms");
  }

  @Test
  void namesTheRecordThatThePeerRefusedAndDoesNotRetryIt() {
    start();
    offer(3, 8);
    pass(Duration.ZERO);
    channel.complete(1);
    channel.refuseOldest();

    assertThatThrownBy(() -> pass(Duration.ZERO))
        .hasMessageStartingWith("The peer refused record 1,")
        .matches(fault -> ((LinkException) fault).isPermanent());
    assertThat(buffer.acknowledged()).isOne();
  }

  @Test
  void aRefusalThatMayBeADeathFailsTheLinkOnlyWhenTheSameRecordMeetsItAgain() {
    start();
    offer(3, 8);

    assertThat(refusalAfter(1).isPermanent()).isFalse();
    assertThat(refusalAfter(1).isPermanent()).isFalse();
    assertThat(refusalAfter(0).isPermanent()).isTrue();
  }

  private LinkException refusalAfter(int completions) {
    pass(Duration.ZERO);
    channel.complete(completions);
    channel.mayHaveDied = true;
    channel.refuseOldest();
    LinkException fault = catchThrowableOfType(LinkException.class, () -> pass(Duration.ZERO));
    sender.end(fault.getMessage(), false);
    connect(true);
    return fault;
  }

  @Test
  void aFrameLongerThanThePathFailsTheLinkOnlyAfterTheEarlierOnesAreSafe() {
    start();
    offer(2, 8);
    offer(1, 200);
    channel = new SimulatedChannel("peer");
    channel.limitBytes = 100;
    open();
    pass(Duration.ZERO);
    channel.complete(2);

    assertThatThrownBy(() -> pass(Duration.ZERO)).hasMessageContaining("the path's MTU is 100");
    assertThat(buffer.acknowledged()).isEqualTo(2);
  }

  @Property(seed = "11", tries = 200)
  void eachRecordCompletesOnceAndInOrderWhereverConnectionsBreak(@ForAll long seed) {
    var random = new Random(seed);
    start();
    offer(100, 8);
    List<Integer> completed = new ArrayList<>();
    for (int round = 0; round < 10_000 && buffer.acknowledged() < 100; round++) {
      channel.complete(random.nextInt(4));
      if (random.nextInt(10) == 0) {
        channel.breakWith(LinkException.passing("Cut."));
      }
      try {
        sender.doWork(nowNanos);
      } catch (LinkException e) {
        completed.addAll(numbersCompleted());
        sender.end(e.getMessage(), false);
        connect(true);
      }
    }
    completed.addAll(numbersCompleted());

    assertThat(completed).isEqualTo(IntStream.range(0, 100).boxed().toList());
  }

  private void start(String... keys) {
    buffer = new SendBuffer(1 << 16, new Wakers(() -> {}, () -> {}, true));
    cursor = new SendCursor(buffer, Outbound.Reconnect.RESEND);
    connect(true, keys);
  }

  private void connect(boolean established, String... keys) {
    channel = new SimulatedChannel("peer");
    channel.established = established;
    open(keys);
  }

  private void open(String... keys) {
    String[] all = LinkFixture.with(keys, "rdma.protocol=send", "rdma.connect=192.0.2.1:1");
    sender = new FrameSender(channel, cursor, LinkFixture.settings(Direction.OUTBOUND, all));
    sender.doWork(nowNanos);
  }

  private void offer(int count, int bytes) {
    for (int i = 0; i < count; i++) {
      byte[] value = ByteBuffer.allocate(bytes).putInt((int) buffer.offered()).array();
      assertThat(buffer.tryOffer(new OutboundRecord().value(value))).isTrue();
    }
  }

  private void pass(Duration time) {
    nowNanos += time.toNanos();
    while (sender.doWork(nowNanos) > 0) {}
  }

  private List<Integer> numbersSent() {
    return channel.sent.stream().map(frame -> ByteBuffer.wrap(frame).getInt()).toList();
  }

  private List<Integer> numbersCompleted() {
    return numbersSent().subList(0, channel.sent.size() - channel.inFlight());
  }
}
