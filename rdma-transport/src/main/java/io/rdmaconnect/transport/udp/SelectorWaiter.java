package io.rdmaconnect.transport.udp;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Waiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;

/**
 * Lets a receiving link sleep until a datagram comes. The JDK hides a socket's descriptor, so only
 * its own selector can wait for one.
 */
public final class SelectorWaiter implements Waiter, AutoCloseable {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final Selector selector;

  public SelectorWaiter() {
    try {
      selector = Selector.open();
    } catch (IOException e) {
      throw LinkException.permanent(
          "Cannot open a selector: %s. Raise the limit on open files (ulimit -n)."
              .formatted(e.getMessage()),
          e);
    }
  }

  /** Runs the action in each poll that finds a datagram waiting, until the result is closed. */
  AutoCloseable watch(DatagramChannel socket, Runnable onReadable) {
    try {
      SelectionKey key = socket.register(selector, SelectionKey.OP_READ, onReadable);
      return () -> {
        key.cancel();
        // A closed socket keeps its port until the selector has let go of it.
        selector.selectNow(_ -> {});
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int poll(long timeoutNanos) {
    try {
      return timeoutNanos <= 0
          ? selector.selectNow(SelectorWaiter::run)
          : selector.select(SelectorWaiter::run, Math.ceilDiv(timeoutNanos, NANOS_PER_MILLI));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void wake() {
    selector.wakeup();
  }

  @Override
  public void close() throws IOException {
    selector.close();
  }

  private static void run(SelectionKey key) {
    ((Runnable) key.attachment()).run();
  }
}
