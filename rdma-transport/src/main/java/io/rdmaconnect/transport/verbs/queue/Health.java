package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import org.jspecify.annotations.Nullable;

/**
 * Why a connection is broken, if it is. Any thread may report a fault, since any link's thread may
 * read a device's asynchronous event.
 */
public final class Health {
  private volatile @Nullable LinkException cause;
  private volatile boolean flushed;
  private volatile boolean takesReceives = true;

  /** Keeps the first cause. */
  public synchronized void fail(LinkException why) {
    if (cause == null) {
      cause = why;
    }
  }

  public void failCompletion(int status) {
    if (status == Ibv.IBV_WC_WR_FLUSH_ERR) {
      // A flush follows a failure and is never its cause, which may be in the other queue.
      flushed = true;
    } else {
      fail(LinkException.passing(explain(status)));
    }
  }

  public void failQueue() {
    fail(LinkException.passing("A completion queue is broken. Check the device and its log."));
  }

  /** The device says that the stopped queue pair will take no more shared receives. */
  void lastReceiveTaken() {
    takesReceives = false;
  }

  public boolean mayTakeReceives() {
    return takesReceives;
  }

  public boolean isBroken() {
    return flushed || cause != null;
  }

  public void throwIfBroken() {
    LinkException why = cause;
    if (why != null) {
      throw why;
    }
    if (flushed) {
      throw LinkException.passing("The queue pair has stopped: the peer or the network broke it.");
    }
  }

  public static String describe(int status) {
    return Memory.getString(Ibv.WC_STATUS_STR.call(status));
  }

  private static String explain(int status) {
    return "A work request failed with '"
        + describe(status)
        + "': "
        + switch (status) {
          case Ibv.IBV_WC_RETRY_EXC_ERR ->
              "the peer does not answer. Check that it is up, the cable and the port, and that both hosts and every switch have the same MTU.";
          case Ibv.IBV_WC_RNR_RETRY_EXC_ERR ->
              "the peer had no receive posted. Set rdma.send.start.delay.ms and"
                  + " rdma.send.rate.limit.";
          default -> "the peer broke the protocol, or the device failed. Check both.";
        };
  }
}
