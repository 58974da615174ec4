package io.rdmaconnect.transport;

import java.time.Duration;
import java.util.List;

/** The receiving end of a link, for any number of peers. It reconnects by itself. */
public interface Inbound extends AutoCloseable {
  /**
   * Starts the link's thread, which listens or dials. Faults show in {@link #status}.
   *
   * @param name names the thread and the link's log lines
   */
  static Inbound open(String name, LinkSettings settings) {
    return TransportProvider.INSTANCE.openInbound(name, settings, true);
  }

  /**
   * Opens a link with no thread, for the lowest latency: {@link #poll} does its work. The caller
   * must poll well within {@code rdma.peer.timeout.ms}, and close the link from the same thread.
   */
  static Inbound openWithoutThread(String name, LinkSettings settings) {
    return TransportProvider.INSTANCE.openInbound(name, settings, false);
  }

  /**
   * Hands buffered events to the handler, and waits up to {@code wait} if there are none. One
   * thread at a time may call it. An event whose handler throws counts as taken.
   *
   * @return how many events it handed over, at most {@code limit}
   * @throws LinkException once the buffer is empty, if the link has failed for good
   */
  int poll(InboundHandler handler, int limit, Duration wait);

  /** Makes a waiting {@link #poll} return, from any thread. */
  void wakeUp();

  LinkStatus status();

  /** The counts of each stream name: all that are open, and a bounded number that have ended. */
  List<StreamCounters> streams();

  /** Sends the last acknowledgements, then frees the thread and all that the link holds. */
  @Override
  void close();
}
