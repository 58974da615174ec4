package io.rdmaconnect.transport.udp;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.NanoClock;
import io.rdmaconnect.transport.spi.OutboundMessageChannel;
import io.rdmaconnect.transport.spi.PeerLimit;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Sends each message as one datagram. A host with nobody on the port answers with an ICMP error, so
 * a message completes only once that error has had time to come. The first message goes alone,
 * since hosts send few such errors a second, and would let a burst vanish.
 */
final class UdpOutboundChannel implements OutboundMessageChannel {
  private static final long ERROR_WAIT_NANOS = 10_000_000;

  /** How soon to try again when the socket's buffer is full. */
  private static final long RETRY_NANOS = 100_000;

  private static final int LONGEST_IPV4 = 65_507;
  private static final int LONGEST_IPV6 = 65_527;

  /** Linux sends one host at most an error a second, once a few have come close together. */
static final long ERROR_INTERVAL_NANOS = 1_100_000_000;

private final UdpPort port;
  private final InetSocketAddress target;
  private final NanoClock clock;
private final long notBeforeNanos;
  private final ConnectionFactory.Outcome outcome;

  /** What remains in it is a message that the socket had no room for. */
  private final ByteBuffer unsent = ByteBuffer.allocateDirect(LONGEST_IPV6).limit(0);

  // Messages are queued, sent, watched for an error, and then complete.
  private long queued;
  private long sent;
  private long watched;
  private long completed;

  private long watchedSinceNanos;
  private boolean saidDeaf;
  private @Nullable LinkException fault;

  UdpOutboundChannel(
      UdpPort port, InetSocketAddress target, NanoClock clock, ConnectionFactory.Outcome outcome, long notBeforeNanos) {
this.notBeforeNanos = notBeforeNanos;
    this.port = port;
    this.target = target;
    this.clock = clock;
    this.outcome = outcome;
  }

  static LinkException cannotSend(InetSocketAddress target, IOException cause) {
    return LinkException.passing(
        cause instanceof PortUnreachableException
            ? "Cannot send to %s: nobody is listening there. Start the receiver, or check its port."
                .formatted(UdpPort.text(target))
            : "Cannot send to %s: %s. Check the address, the route and the firewall."
                .formatted(UdpPort.text(target), cause.getMessage()));
  }

  @Override
  public boolean isEstablished() {
    return true;
  }

  @Override
  public PeerLimit limit() {
    return new PeerLimit(
        UdpPort.isIpv4(target) ? LONGEST_IPV4 : LONGEST_IPV6,
        "the longest UDP datagram",
        "Send fewer values, or use a ring on rc or shm.");
  }

  @Override
  public int room() {
    if (queued == 0 && clock.nanoTime() - notBeforeNanos < 0) {
return 0;
}
boolean awaitsFirst = completed == 0 && queued > 0;
    return awaitsFirst || unsent.hasRemaining() ? 0 : 1;
  }

  @Override
  public void send(byte[] array, int offset, int length) {
    unsent.clear().put(array, offset, length).flip();
    queued++;
    trySend();
  }

  @Override
  public void flush(boolean confirm) {}

  @Override
  public int poll() {
    if (fault != null) {
      throw fault;
    }
    if (unsent.hasRemaining()) {
      trySend();
    }
    if (completed == sent) {
      return 0;
    }
    long now = clock.nanoTime();
    int count = 0;
    if (watched > completed && now - watchedSinceNanos >= ERROR_WAIT_NANOS && fault == null) {
      checkForErrors();
      count = (int) (watched - completed);
      completed = watched;
    }
    if (watched == completed) {
      watched = sent;
      watchedSinceNanos = now;
    }
    return count;
  }

  @Override
  public long idleNanos(long nowNanos) {
    if (unsent.hasRemaining()) {
      return RETRY_NANOS;
    }
    return completed == sent
        ? Long.MAX_VALUE
        : Math.max(0, ERROR_WAIT_NANOS - (nowNanos - watchedSinceNanos));
  }

  @Override
  public int inFlight() {
    return (int) (queued - completed);
  }

  /** A link asks only to make room for a peer that dials it, and none does on UDP. */
  @Override
  public boolean probe() {
    return true;
  }

  @Override
  public boolean wasRefused() {
    return false;
  }

  @Override
  public boolean isBroken() {
    return fault != null;
  }

  InetSocketAddress target() {
return target;
}

@Nullable LinkException fault() {
    return fault;
  }

  private void trySend() {
    try {
      if (port.socket.send(unsent, target) > 0) {
        sent++;
      }
    } catch (IOException e) {
      fault = cannotSend(target, e);
    }
  }

  private void checkForErrors() {
    try {
      if (!port.checkForErrors() && !saidDeaf && !target.getAddress().isMulticastAddress()) {
        saidDeaf = true;
        outcome.limited(
            "While another link shares rdma.udp.bind, this one cannot tell whether its receiver is"
                + " up. Start the receiver first.");
      }
    } catch (IOException e) {
      fault = cannotSend(target, e);
      throw fault;
    }
  }
}
