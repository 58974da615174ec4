package io.rdmaconnect.lab.bench.agent;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.Connection;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.NanoClock;
import io.rdmaconnect.transport.spi.Wire;
import io.rdmaconnect.transport.verbs.VerbsConnectionFactory;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One RC connection of the product's verbs layer, with no protocol on it. */
final class BareWire implements ConnectionFactory.Outcome, Wire.Events, AutoCloseable {
  private static final long WAIT_NANOS = 20_000_000;
  private static final int MESSAGE_BYTES = 2 * Long.BYTES;

  private final Job job;
  private final Poller poller = Poller.open();
  private final ConnectionFactory factory;
  private final ConnectionFactory.Attempt attempt;
  private @Nullable Connection connection;
  private @Nullable Wire wire;
  private byte @Nullable [] message;

  /** A receiver listens and a sender dials. */
  BareWire(Job job, Direction direction) {
    this.job = job;
    boolean listens = direction == Direction.INBOUND;
    String address = job.terms.text(listens ? "at" : "to");
    Terms keys = job.terms.with(listens ? "rdma.listen" : "rdma.connect", address);
    LinkSettings settings = LinkSettings.parse(keys.values(), direction, Protocol.RING);
    factory = new VerbsConnectionFactory(poller, NanoClock.SYSTEM, "bench", settings, direction);
    Address parsed = Address.Network.parse(address);
    attempt = listens ? factory.listen(parsed, this) : factory.dial(parsed, this);
  }

  Wire awaitConnection() {
    while (connection == null) {
      pause();
    }
    return Objects.requireNonNull(wire);
  }

  /** Sends two numbers in a control message. */
  void tell(long first, long second) {
    byte[] bytes = new byte[MESSAGE_BYTES];
    Bytes.putLong(bytes, 0, first);
    Bytes.putLong(bytes, Long.BYTES, second);
    awaitConnection().send(bytes, bytes.length, false);
  }

  /** Waits for the two numbers of the peer's next message. */
  long[] hear() {
    while (message == null) {
      if (awaitConnection().poll(this) == 0) {
        pause();
      }
    }
    long[] numbers = {Bytes.getLong(message, 0), Bytes.getLong(message, Long.BYTES)};
    message = null;
    return numbers;
  }

  private void pause() {
    if (job.isStopped()) {
      throw new IllegalStateException("The job was stopped while it waited for its peer.");
    }
    poller.poll(WAIT_NANOS);
    factory.tick(System.nanoTime());
  }

  @Override
  public void onControl(byte[] bytes, int length) {
    message = Arrays.copyOf(bytes, MESSAGE_BYTES);
  }

  @Override
  public void onWritten(long bytes) {}

  @Override
  public @Nullable String refusal() {
    return connection == null ? null : "it has a peer.";
  }

  @Override
  public void connected(Connection made, Channel channel) {
    connection = made;
    wire = (Wire) channel;
  }

  @Override
  public void refused(String causeAndRemedy) {
    throw new IllegalStateException(causeAndRemedy);
  }

  @Override
  public void failed(LinkException fault) {
    throw fault;
  }

  @Override
  public void close() {
    attempt.close();
    if (connection != null) {
      connection.close();
    }
    factory.close();
    poller.close();
  }
}
