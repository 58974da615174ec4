package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.StreamCounters;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.ReceiveCursor;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.ring.RingReceiver;
import io.rdmaconnect.transport.ring.TableReceiver;
import io.rdmaconnect.transport.verbs.VerbsFabric;
import io.rdmaconnect.transport.wire.Fabric;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Joins a link that receives to its buffer and its user. */
public final class InboundLink implements Inbound {
  private final Driver driver;
  private final ReceiveBuffer buffer;
  private final ReceiveCursor cursor;
  private final AtomicBoolean wokenUp = new AtomicBoolean();
  private final BooleanSupplier hasNews;

  public InboundLink(String name, LinkSettings settings, boolean ownThread) {
    driver = Driver.create(name, settings, ownThread);
    LinkSettings.Flow flow = settings.flow();
    buffer = new ReceiveBuffer(flow.bufferBytes(), flow.dropsWhenFull(), driver.wakers());
    cursor = new ReceiveCursor(buffer);
    hasNews = () -> cursor.hasEvents() || wokenUp.get();
    driver.start(new Receiving(settings, buffer));
  }

  @Override
  public int poll(InboundHandler handler, int limit, Duration wait) {
    if (cursor.hasEvents()) {
      driver.drive();
    } else {
      driver.await(hasNews, Driver.nanos(wait));
      if (wokenUp.get()) {
        wokenUp.set(false);
      }
      // In this order, as a link's last events come before its end.
      if (driver.report.isOver() && !cursor.hasEvents()) {
        driver.report.throwIfOver();
      }
    }
    return cursor.read(handler, limit);
  }

  @Override
  public void wakeUp() {
    wokenUp.set(true);
    driver.wakeUser();
  }

  @Override
  public LinkStatus status() {
    return driver.report.status(
        buffer.streams().reconnects(), buffer.stalls(), buffer.bufferedBytes(), buffer.capacity());
  }

  @Override
  public List<StreamCounters> streams() {
    return buffer.streams().counters();
  }

  @Override
  public void close() {
    driver.close();
  }

  private record Receiving(LinkSettings settings, ReceiveBuffer buffer) implements Role {
    @Override
    public Direction direction() {
      return Direction.INBOUND;
    }

    @Override
    public Fabric fabric(Poller poller, String linkName) {
      if (settings.protocol() == Protocol.SEND) {
        return VerbsFabric.forReadingFrames(poller, linkName, settings, buffer);
      }
      return Fabrics.forWires(
          poller,
          linkName,
          settings,
          direction(),
          wire ->
              settings.protocol() == Protocol.RING
                  ? new RingReceiver(wire, buffer, settings)
                  : new TableReceiver(wire, buffer, settings));
    }

    @Override
    public int doWork() {
      return buffer.doWork();
    }
  }
}
