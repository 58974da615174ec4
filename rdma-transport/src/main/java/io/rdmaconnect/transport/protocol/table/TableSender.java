package io.rdmaconnect.transport.protocol.table;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.protocol.Pacer;
import io.rdmaconnect.transport.protocol.control.Control;
import io.rdmaconnect.transport.protocol.control.ControlChannel;
import io.rdmaconnect.transport.protocol.control.SenderHandshake;
import io.rdmaconnect.transport.protocol.control.Welcome;
import io.rdmaconnect.transport.spi.PeerLimit;
import io.rdmaconnect.transport.spi.Session;
import io.rdmaconnect.transport.spi.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The writing end of a table. A record counts as acknowledged once it, or a newer one, has landed.
 */
public final class TableSender implements Session, ControlChannel.Listener {
  private final Wire wire;
  private final SendCursor cursor;
  private final ControlChannel control;
  private final SenderHandshake handshake;
  private final Pacer pacer;
  private @Nullable TableWriter writer;
  private long nowNanos;

  public TableSender(Wire wire, SendCursor cursor, long run, LinkSettings settings) {
    this.wire = wire;
    this.cursor = cursor;
    control = new ControlChannel(wire, settings.timeouts().peer(), this);
    handshake = new SenderHandshake(control, settings.streamName(), run);
    pacer = new Pacer(settings.flow());
  }

  @Override
  public int doWork(long now) {
    nowNanos = now;
    int work = control.poll(now);
    if (writer == null) {
      work += handshake.sayHello(cursor.oldestPosition());
    } else if (cursor.followRestart()) {
      work += writer.write(now);
    }
    return work + control.keepAlive();
  }

  @Override
  public boolean isReady() {
    return writer != null;
  }

  @Override
  public long idleNanos(long now) {
    return pacer.idleNanos(now);
  }

  @Override
  public void end(String reason, boolean orderly) {
    if (writer != null) {
      writer.acknowledgeIfLanded();
    }
    cursor.disconnected();
    control.close(0, reason, orderly);
  }

  @Override
  public void onMessage(byte type, byte[] message, int length) {
    if (type == Control.WELCOME) {
      Welcome welcome = handshake.onWelcome(message);
      writer = new TableWriter(wire, welcome, cursor, pacer);
      pacer.start(nowNanos);
      cursor.connected(
          new PeerLimit(
              welcome.maxRecordBytes(),
              "the room for key and value in the peer's slots",
              "Give the reader larger slots (rdma.table.slot.bytes)."),
          List.of());
    }
  }

  @Override
  public void onWritten(long bytes) {
    throw ControlChannel.violation("records to a sender");
  }
}
