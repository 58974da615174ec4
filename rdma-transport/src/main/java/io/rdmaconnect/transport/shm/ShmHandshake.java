package io.rdmaconnect.transport.shm;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Libc;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.Greeting;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A connected socket until the greetings are exchanged. The dialler greets first, and the
 * receiver's greeting brings the memory.
 */
final class ShmHandshake implements ConnectionFactory.Attempt {
  private final ShmConnectionFactory factory;
  private final UnixSocket socket;
  private final String path;
  private final boolean dialled;
  private final ConnectionFactory.Outcome outcome;
  private final Resources resources = new Resources();
  private final Poller.Watch watch;
  private final long startNanos;
  private @Nullable MemorySegment memory;
  private boolean over;

  ShmHandshake(
      ShmConnectionFactory factory,
      UnixSocket socket,
      String path,
      boolean dialled,
      ConnectionFactory.Outcome outcome) {
    this.factory = factory;
    this.socket = resources.own(socket);
    this.path = path;
    this.dialled = dialled;
    this.outcome = outcome;
    startNanos = factory.clock.nanoTime();
    watch = resources.own(factory.poller.watch(socket.descriptor, this::onReadable));
  }

  void greet() {
    try (Resources file = new Resources()) {
      int descriptor = UnixSocket.NO_DESCRIPTOR;
      if (factory.greeting.direction() == Direction.INBOUND) {
        descriptor = SharedFile.create(file, factory.settings.windowBytes());
        memory = SharedFile.map(resources, descriptor);
      }
      socket.send(factory.greeting.encode(), descriptor);
    }
  }

  void expireIfOlder(long nowNanos, long timeoutNanos) {
    if (nowNanos - startNanos > timeoutNanos) {
      fail(
          LinkException.passing(
              "The peer at %s did not greet within rdma.handshake.timeout.ms. Check that it is running and speaks this protocol."
                  .formatted(path)));
    }
  }

  boolean isOver() {
    return over;
  }

  @Override
  public void close() {
    if (!over) {
      over = true;
      resources.close();
    }
  }

  private void onReadable() {
    UnixSocket.Message message = socket.receive();
    try {
      if (message.bytes().length == 0 && !dialled) {
        close(); // Only somebody finding out whether this socket is stale.
      } else {
        check(message.bytes());
        connect(message.descriptor());
      }
    } catch (LinkException e) {
      fail(e);
    } finally {
      if (message.descriptor() != UnixSocket.NO_DESCRIPTOR) {
        Libc.CLOSE.call(message.descriptor());
      }
    }
  }

  private void check(byte[] theirs) {
    String reason = theirs.length == 0 ? "it hung up without a word." : Greeting.refusalIn(theirs);
    if (reason == null) {
      reason = factory.greeting.mismatch(theirs);
    }
    if (reason == null && !dialled) {
      reason = outcome.refusal();
    }
    if (reason != null) {
      socket.send(Greeting.refusal(reason), UnixSocket.NO_DESCRIPTOR);
      throw LinkException.passing(
          (dialled ? "Cannot connect to " : "Refused a peer on ") + path + ": " + reason);
    }
  }

  private void connect(int passedDescriptor) {
    if (!dialled) {
      greet();
    }
    MemorySegment shared = memory != null ? memory : SharedFile.map(resources, passedDescriptor);
    watch.close();
    var wire =
        new ShmWire(resources, shared, socket, path, factory.greeting.direction(), factory.poller);

    over = true;
    outcome.connected(wire, wire);
  }

  private void fail(LinkException fault) {
    close();
    if (dialled) {
      outcome.failed(fault);
    } else {
      outcome.refused(fault.getMessage());
    }
  }
}
