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
import io.rdmaconnect.transport.protocol.ring.RingReceiver;
import io.rdmaconnect.transport.protocol.send.DatagramReceiver;
import io.rdmaconnect.transport.protocol.send.FrameReceiver;
import io.rdmaconnect.transport.protocol.table.TableReceiver;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.DuplexChannel;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.spi.OutboundMessageChannel;
import io.rdmaconnect.transport.spi.Session;
import io.rdmaconnect.transport.spi.Wire;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Joins a link that receives to its buffer and its user. */
final class InboundLink implements Inbound {
  private final Driver driver;
  private final ReceiveBuffer buffer;
  private final ReceiveCursor cursor;
  private final AtomicBoolean wokenUp = new AtomicBoolean();
  private final BooleanSupplier hasNews;

  InboundLink(String name, LinkSettings settings, boolean ownThread) {
    driver = Driver.create(name, settings, ownThread);
    LinkSettings.Flow flow = settings.flow();
    buffer =
        new ReceiveBuffer(flow.bufferBytes(), flow.dropsWhenFull(), driver.wakers(), driver.clock);
    cursor = new ReceiveCursor(buffer);
    hasNews = () -> cursor.hasEvents() || wokenUp.get();
    driver.start(new Receiving(settings, buffer, driver.report));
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
      // Check the end first: a link publishes its last events before it reports its end.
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

  record Receiving(LinkSettings settings, ReceiveBuffer buffer, StatusReporter report)
      implements Role {
    @Override
    public Direction direction() {
      return Direction.INBOUND;
    }

    @Override
    public Session openSession(Channel channel) {
      return switch (channel) {
        case Wire wire when settings.protocol() == Protocol.TABLE ->
            new TableReceiver(wire, buffer, settings);
        case Wire wire -> new RingReceiver(wire, buffer, settings);
        case InboundMessageChannel.Connected peer -> new FrameReceiver(peer, buffer, settings);
        case InboundMessageChannel.Datagrams port ->
            new DatagramReceiver(port, buffer, settings, report::fault);
        case OutboundMessageChannel _, DuplexChannel _ ->
            throw new IllegalArgumentException("It cannot receive");
      };
    }

    @Override
    public int doWork() {
      return buffer.doWork();
    }
  }
}
