package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.ReceiveCursor;
import io.rdmaconnect.transport.buffer.SendBuffer;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.buffer.Wakers;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.protocol.send.SimulatedChannel;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.NanoClock;
import java.util.ArrayList;
import java.util.List;

/** A link's real loop on {@code send}, with a simulated transport and a simulated clock. */
final class SimulatedLoop implements NanoClock, AutoCloseable {
  /** Close to where a long wraps, since the origin of a monotonic clock is arbitrary. */
  private static final long ORIGIN_NANOS = Long.MAX_VALUE - 500_000_000;

  /** One call of dial or listen. */
  record Try(String address, long atMillis, ConnectionFactory.Outcome outcome) {}

  final List<Try> dials = new ArrayList<>();
  final List<Try> binds = new ArrayList<>();
  final Collector user = new Collector();

  /** Each dial fails with this at once. While it is null, the test answers them. */
  LinkException dialFault = LinkException.passing("Nobody is listening.");

  LinkException bindFault;

  private final StatusReporter report = new StatusReporter("test", this);
  private final ReceiveCursor received;
  private final Link link;
  private long millis;

  SimulatedLoop(Direction direction, String... keys) {
    LinkSettings settings =
        LinkFixture.settings(direction, LinkFixture.with(keys, "rdma.protocol=send"));
    var wakers = new Wakers(() -> {}, () -> {}, true);
    var buffer = new ReceiveBuffer(1 << 20, true, wakers, this);
    received = new ReceiveCursor(buffer);
    Role role =
        direction == Direction.INBOUND
            ? new InboundLink.Receiving(settings, buffer, report)
            : new OutboundLink.Sending(
                settings,
                new SendCursor(new SendBuffer(1 << 16, wakers), Outbound.Reconnect.RESEND),
                1);
    var resources = new Resources();
    link =
        new Link(
            resources, settings, role, report, this, resources.own(Poller.open()), new Transport());
    link.doWork(nanoTime());
  }

  /** Runs a round in each of this many milliseconds. */
  void pass(long moreMillis) {
    for (long end = millis + moreMillis; millis < end; ) {
      millis++;
      link.doWork(nanoTime());
      received.read(user, Integer.MAX_VALUE);
    }
  }

  /** A peer connects, unless the link refuses it: the result is then null. */
  SimulatedChannel connect(Try attempt, String name) {
    if (attempt.outcome().refusal() != null) {
      return null;
    }
    var channel = new SimulatedChannel(name);
    attempt.outcome().connected(channel, channel);
    pass(1);
    return channel;
  }

  long millis() {
    return millis;
  }

  LinkStatus status() {
    return report.status(0, 0, 0, 0);
  }

  @Override
  public long nanoTime() {
    return ORIGIN_NANOS + millis * 1_000_000;
  }

  @Override
  public void close() {
    link.close();
  }

  private final class Transport implements ConnectionFactory {
    @Override
    public Attempt listen(Address address, Outcome outcome) {
      return attempt(binds, address, outcome, bindFault);
    }

    @Override
    public Attempt dial(Address address, Outcome outcome) {
      return attempt(dials, address, outcome, dialFault);
    }

    private Attempt attempt(List<Try> log, Address address, Outcome outcome, LinkException fault) {
      log.add(new Try(address.toString(), millis, outcome));
      if (fault != null) {
        throw fault;
      }
      return () -> {};
    }

    @Override
    public void tick(long nowNanos) {}

    @Override
    public void close() {}
  }
}
