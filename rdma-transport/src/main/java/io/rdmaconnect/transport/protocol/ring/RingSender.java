package io.rdmaconnect.transport.protocol.ring;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.Bytes;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.protocol.Pacer;
import io.rdmaconnect.transport.protocol.control.Control;
import io.rdmaconnect.transport.protocol.control.ControlChannel;
import io.rdmaconnect.transport.protocol.control.SenderHandshake;
import io.rdmaconnect.transport.protocol.control.Welcome;
import io.rdmaconnect.transport.spi.PeerLimit;
import io.rdmaconnect.transport.spi.Session;
import io.rdmaconnect.transport.spi.Wire;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a ring. It resumes where the receiver says, and frees what is acknowledged.
 */
public final class RingSender implements Session, ControlChannel.Listener {
  private final Wire wire;
  private final SendCursor cursor;
  private final ControlChannel control;
  private final SenderHandshake handshake;
  private final Pacer pacer;
  private @Nullable RingWriter writer;
  private long resume;
  private long acknowledged;
  private long nowNanos;

  public RingSender(Wire wire, SendCursor cursor, long run, LinkSettings settings) {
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
      cursor.skipTo(resume);
      work += cursor.acknowledge(acknowledged);
      work += cursor.position() < resume ? 0 : writer.write(now);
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
    cursor.skipTo(acknowledged);
    cursor.acknowledge(acknowledged);
    cursor.disconnected();
    control.close(0, reason, orderly);
  }

  @Override
  public void onMessage(byte type, byte[] message, int length) {
    switch (type) {
      case Control.PARTITION -> handshake.onPartition(message, length);
      case Control.WELCOME -> begin(handshake.onWelcome(message));
      case Control.STATUS -> {
        welcomed()
            .onCredit(
                Bytes.getLong(message, Control.STATUS_CONSUMED),
                Bytes.getInt(message, Control.STATUS_WRITES_SEEN));
        onAcknowledged(Bytes.getLong(message, Control.STATUS_ACKNOWLEDGED));
      }
      case Control.DONE -> welcomed().onDone(Bytes.getLong(message, Control.DONE_FRAGMENTS));
      case Control.CLOSE -> onAcknowledged(Bytes.getLong(message, Control.CLOSE_ACKNOWLEDGED));
      default -> {} // A later version may add types.
    }
  }

  @Override
  public void onWritten(long bytes) {
    throw ControlChannel.violation("records to a sender");
  }

  private void begin(Welcome welcome) {
    writer = new RingWriter(wire, welcome, cursor, pacer);
    resume = welcome.resume();
    pacer.start(nowNanos);
    cursor.connected(
        new PeerLimit(
            welcome.maxRecordBytes(),
            "the receiver's rdma.max.record.bytes",
            "Raise it there, or send smaller records."),
        handshake.partitions());
  }

  private void onAcknowledged(long position) {
    if (position > Math.max(resume, cursor.position())) {
      throw ControlChannel.violation("an acknowledgement of records that were never sent");
    }
    acknowledged = Math.max(acknowledged, position);
  }

  private RingWriter welcomed() {
    if (writer == null) {
      throw ControlChannel.violation("credit before its WELCOME");
    }
    return writer;
  }
}
