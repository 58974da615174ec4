package io.rdmaconnect.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.Connection;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.NanoClock;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Structs;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes real connections with no link around them, so that a test can reach their queues. */
final class BareConnections implements ConnectionFactory.Outcome, AutoCloseable {
  private static final int IBV_QP_STATE = 1;
  private static final int IBV_QPS_ERR = 6;

  private final Resources resources = new Resources();
  private final Poller poller = resources.own(Poller.open());
  private final List<VerbsConnection> ends = new ArrayList<>();

  void listen(String address, String... keys) {
    resources.own(
        factory(Direction.INBOUND, address, keys).listen(Address.Network.parse(address), this));
  }

  void dial(String address, String... keys) {
    resources.own(
        factory(Direction.OUTBOUND, address, keys).dial(Address.Network.parse(address), this));
  }

  /** Joins a multicast group as a receiver. */
  void join(String group, String local, String... keys) {
    resources.own(factory(Direction.INBOUND, local, keys).dial(Address.Network.parse(group), this));
  }

  /** A queue pair in the error state answers nothing, and rdma_cm tells nobody. */
  static void silence(VerbsConnection end) {
    try (Arena arena = Arena.ofConfined()) {
      long attributes = Structs.QpAttr.TYPE.allocate(arena);
      Memory.putInt(attributes, IBV_QPS_ERR);
      assertThat(Ibv.MODIFY_QP.call(end.pair.address(), attributes, IBV_QP_STATE)).isZero();
    }
  }

  List<VerbsConnection> await(int count) {
    long deadline = System.nanoTime() + Collector.PATIENCE.toNanos();
    while (ends.size() < count && System.nanoTime() - deadline < 0) {
      poller.poll(10_000_000);
    }
    assertThat(ends).hasSize(count);
    return ends;
  }

  @Override
  public String refusal() {
    return null;
  }

  @Override
  public void connected(Connection connection, Channel channel) {
    ends.add(resources.own((VerbsConnection) connection));
  }

  @Override
  public void refused(String causeAndRemedy) {
    throw new AssertionError(causeAndRemedy);
  }

  @Override
  public void failed(LinkException fault) {
    throw new AssertionError(fault);
  }

  @Override
  public void close() {
    resources.close();
  }

  private ConnectionFactory factory(Direction direction, String address, String[] keys) {
    LinkSettings settings =
        LinkFixture.settings(
            direction,
            Stream.concat(Stream.of(keys), Stream.of("rdma.listen=" + address))
                .toArray(String[]::new));
    return resources.own(
        new VerbsConnectionFactory(poller, NanoClock.SYSTEM, "test", settings, direction));
  }
}
