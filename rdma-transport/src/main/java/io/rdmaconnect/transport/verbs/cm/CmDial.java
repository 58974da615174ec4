package io.rdmaconnect.transport.verbs.cm;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Transport;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.Greeting;
import io.rdmaconnect.transport.verbs.ffi.Rdma;
import io.rdmaconnect.transport.verbs.ffi.Sockaddr;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** Resolves an address and a route by a deadline. It owns its id until {@link #handOver}. */
public final class CmDial implements ConnectionFactory.Attempt {
  /** InfiniBand's reasons for a rejection. */
  private static final int NO_SUCH_SERVICE = 8;

  private static final int STALE_CONNECTION = 10;

  /** The steps that differ between kinds of dial. Either method may throw {@link LinkException}. */
  public interface Goal {
    /** The id has its device, and a route if it needs one. */
    void onResolved(CmDial dial);

    /** The peer has accepted, or the group has been joined. */
    void onAnswered(CmDial dial, CmEvent answer);

    /** Frees what was made, if the dial has not been handed over. */
    void abandon();
  }

  /** How far a dial that failed had come. */
  public enum Failure {
    /** The peer's host answered, and said no. */
    REFUSED,
    /** The subnet manager gave no route in time, which says nothing of the peer. */
    ROUTE_TIMED_OUT,
    UNANSWERED
  }

  public final CmId id;
  public final InetSocketAddress remote;
  private final LinkSettings settings;
  private final Goal goal;
  private final Consumer<LinkException> onFailure;
  private final long deadlineNanos;
  private boolean over;
  private Failure failure = Failure.UNANSWERED;

  public CmDial(
      CmId id,
      InetSocketAddress remote,
      LinkSettings settings,
      Goal goal,
      Consumer<LinkException> onFailure,
      long nowNanos) {
    this.id = id;
    this.remote = remote;
    this.settings = settings;
    this.goal = goal;
    this.onFailure = onFailure;
    LinkSettings.Timeouts timeouts = settings.timeouts();
    deadlineNanos =
        nowNanos + timeouts.resolve().multipliedBy(2).plus(timeouts.handshake()).toNanos();
    id.onEvent(this::onEvent);
  }

  public void start() {
    id.setTypeOfService(settings.tuning());
    if (settings.transport() == Transport.RC) {
      // Before the route, so that the request carries it to the peer.
      id.setAckTimeout(settings.tuning());
    }
    if (id.context() != 0) {
      goal.onResolved(this); // A multicast id that is bound already has its device.
      return;
    }
    int errno = id.resolveAddress(remote, settings.timeouts().resolve().toMillis());
    if (errno != 0) {
      throw unresolved(errno);
    }
  }

  public void handOver() {
    over = true;
  }

  public boolean isOver() {
    return over;
  }

  public Failure failure() {
    return failure;
  }

  public void expireIfLate(long nowNanos) {
    if (!over && nowNanos - deadlineNanos > 0) {
      fail(unanswered());
    }
  }

  @Override
  public void close() {
    if (!over) {
      over = true;
      goal.abandon();
      id.close();
    }
  }

  private void onEvent(CmEvent event) {
    try {
      switch (event.type()) {
        case Rdma.RDMA_CM_EVENT_ADDR_RESOLVED -> {
          if (remote.getAddress().isMulticastAddress()) {
            goal.onResolved(this);
          } else {
            id.resolveRoute(settings.timeouts().resolve().toMillis());
          }
        }
        case Rdma.RDMA_CM_EVENT_ROUTE_RESOLVED -> goal.onResolved(this);
        case Rdma.RDMA_CM_EVENT_CONNECT_RESPONSE,
            Rdma.RDMA_CM_EVENT_ESTABLISHED,
            Rdma.RDMA_CM_EVENT_MULTICAST_JOIN ->
            goal.onAnswered(this, event);
        case Rdma.RDMA_CM_EVENT_ADDR_ERROR -> throw unresolved(Math.abs(event.status()));
        case Rdma.RDMA_CM_EVENT_ROUTE_ERROR -> throw noRoute(Math.abs(event.status()));
        case Rdma.RDMA_CM_EVENT_REJECTED, Rdma.RDMA_CM_EVENT_UNREACHABLE -> throw rejected(event);
        case Rdma.RDMA_CM_EVENT_MULTICAST_ERROR ->
            throw fault("the fabric refused the join. Check the subnet manager and the switch.");
        default -> throw fault("the connection or its device went away during set-up.");
      }
    } catch (LinkException e) {
      if (over) {
        throw e;
      }
      fail(e);
    }
  }

  public LinkException fault(String causeAndRemedy) {
    return LinkException.passing(
        "Cannot connect to " + Sockaddr.text(remote) + ": " + causeAndRemedy);
  }

  private void fail(LinkException fault) {
    close();
    onFailure.accept(fault);
  }

  private LinkException unresolved(int errno) {
    return fault(
        "no RDMA device of this host has a route to it ("
            + Errno.describe(errno)
            + "). Check that the peer is up, and with `rdma-connect doctor` that a port is active"
            + " and has an address on the peer's network."
            + DownPorts.toward(remote.getAddress()).map(down -> " " + down).orElse(""));
  }

  private LinkException noRoute(int errno) {
    if (errno != Errno.ETIMEDOUT) {
      return unresolved(errno);
    }
    failure = Failure.ROUTE_TIMED_OUT;
    return fault("the subnet manager gave no route in time. Check that one runs, with `sminfo`.");
  }

  private LinkException unanswered() {
    return fault("no answer came. Check that the peer is up, and that RDMA can reach it.");
  }

  private LinkException rejected(CmEvent event) {
    if (event.status() >= 0) {
      failure = Failure.REFUSED;
    }
    String reason = Greeting.refusalIn(event.privateData());
    if (reason != null) {
      return fault("it refused, and says: " + reason);
    }
    if (event.status() < 0) {
      return unanswered();
    }
    if (event.status() == STALE_CONNECTION) {
      return fault("it still holds an earlier connection, which will time out.");
    }
    return event.status() == NO_SUCH_SERVICE || event.type() == Rdma.RDMA_CM_EVENT_UNREACHABLE
        ? fault("nobody is listening there. Start the peer, or check the port and rdma.transport.")
        : fault("it refused, with reason " + event.status() + ". Check the peer's log.");
  }
}
