package io.rdmaconnect.transport.protocol.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.ReceiveCursor;
import io.rdmaconnect.transport.buffer.Wakers;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DatagramReceiverTest {
  private final Port port = new Port();
  private final Collector user = new Collector();
  private final List<String> refusals = new ArrayList<>();
  private ReceiveCursor cursor;
  private DatagramReceiver receiver;
  private long nowNanos = -1L << 50;

  @Test
  void eachSenderGetsAStreamWithPositionsOfItsOwn() {
    start();

    send("192.0.2.1", "192.0.2.2", "192.0.2.2", "192.0.2.1");

    assertThat(user.records)
        .extracting(record -> record.stream().name() + "@" + record.position())
        .containsExactly("192.0.2.1@0", "192.0.2.2@0", "192.0.2.2@1", "192.0.2.1@1");
  }

  @Test
  void aSenderThatIsNotAllowedIsIgnoredAndReportedOnce() {
    start("rdma.allowed.peers=192.0.2.1");

    send("192.0.2.9", "192.0.2.1", "192.0.2.9");

    assertThat(user.records).extracting(got -> got.stream().name()).containsExactly("192.0.2.1");
    assertThat(refusals).singleElement().asString().contains("192.0.2.9", "rdma.allowed.peers");
  }

  @Test
  void aSilentSenderIsForgottenAndItsPlaceGoesToTheOneThatWasRefused() {
    start("rdma.max.peers=1", "rdma.peer.timeout.ms=1000");
    send("192.0.2.1", "192.0.2.2");
    assertThat(refusals).singleElement().asString().contains("rdma.max.peers");

    pass(Duration.ofSeconds(1));
    assertThat(user.endings).isEmpty();
    pass(Duration.ofMillis(100));
    send("192.0.2.2");

    assertThat(user.endings).containsExactly("It fell silent.");
    assertThat(user.records.getLast().stream().name()).isEqualTo("192.0.2.2");
  }

  @Test
  void aFrameThatIsTooLongIsRejectedAndTheStreamGoesOn() {
    start("rdma.max.record.bytes=100");

    port.length = 101;
    send("192.0.2.1");
    port.length = 100;
    send("192.0.2.1");

    assertThat(user.rejections).singleElement().asString().contains("101 bytes");
    assertThat(user.records).hasSize(1);
  }

  @Test
  void aSenderThatRestartsTakesThePlaceOfItsOldPortOnceThatIsQuiet() {
    start("rdma.max.peers=1", "rdma.peer.timeout.ms=60000");
    send("192.0.2.1#1", "192.0.2.1#2");
    assertThat(user.records).hasSize(1);

    pass(Duration.ofNanos(Prober.QUIET_NANOS + 1));
    send("192.0.2.2#1", "192.0.2.1#2");

    assertThat(user.endings).singleElement().asString().contains("has taken its place");
    assertThat(user.records)
        .extracting(got -> got.stream().name())
        .containsExactly("192.0.2.1", "192.0.2.1");
  }

  @Test
  void theKernelsDropsMarkTheOnlySendersStream() {
    start();

    port.lost = 5;
    send("192.0.2.1");
    send("192.0.2.1");

    assertThat(user.dropped).isEqualTo(5);
    assertThat(user.records).extracting(Collector.Got::position).containsExactly(0L, 6L);
    assertThat(refusals).singleElement().asString().contains("dropped 5", "net.core.rmem_max");
  }

  @Test
  void theKernelsDropsAmongSeveralSendersAreReportedAndBlamedOnNone() {
    start();

    port.lost = 5;
    send("192.0.2.1", "192.0.2.2");
    send("192.0.2.1", "192.0.2.2");

    assertThat(user.dropped).isZero();
    assertThat(refusals).singleElement().asString().contains("5 of them may be any sender's");
  }

  private void start(String... keys) {
    var buffer =
        new ReceiveBuffer(1 << 16, true, new Wakers(() -> {}, () -> {}, true), () -> nowNanos);
    cursor = new ReceiveCursor(buffer);
    String[] all = LinkFixture.with(keys, "rdma.transport=ud", "rdma.listen=192.0.2.100:1");
    var settings = LinkFixture.settings(Direction.INBOUND, all);
    receiver = new DatagramReceiver(port, buffer, settings, refusals::add);
  }

  private void send(String... senders) {
    port.waiting.addAll(List.of(senders));
    pass(Duration.ZERO);
  }

  private void pass(Duration time) {
    nowNanos += time.toNanos();
    receiver.doWork(nowNanos);
    cursor.read(user, Integer.MAX_VALUE);
  }

  /** Reuses its key's buffer, as a transport does. */
  private static final class Port implements InboundMessageChannel.Datagrams {
    final List<String> waiting = new ArrayList<>();
    final ByteBuffer key = ByteBuffer.allocate(32);
    String sender;
    int length = 8;
    long lost;

    @Override
    public long takeLost(long nowNanos) {
      long taken = lost;
      lost = 0;
      return taken;
    }

    @Override
    public int poll(Events events, int most) {
      int count = waiting.size();
      while (!waiting.isEmpty()) {
        sender = waiting.removeFirst();
        key.clear().put(sender.getBytes(UTF_8)).flip();
        events.onMessage(MemorySegment.ofArray(new byte[length]), 0, length);
      }
      return count;
    }

    @Override
    public Source source() {
      String host = sender.replaceFirst("#.*", "");
      return new Source(host, sender, InetAddress.ofLiteral(host));
    }

    @Override
    public ByteBuffer sourceKey() {
      return key;
    }
  }
}
