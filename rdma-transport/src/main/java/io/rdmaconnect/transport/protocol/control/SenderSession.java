package io.rdmaconnect.transport.protocol.control;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.protocol.Pacer;
import io.rdmaconnect.transport.spi.PeerLimit;
import io.rdmaconnect.transport.spi.PeerText;
import io.rdmaconnect.transport.spi.Session;
import io.rdmaconnect.transport.spi.Wire;
import java.util.ArrayList;
import java.util.List;

/**
 * What the senders of ring and table share: the handshake, heartbeats and pace. It waits for
 * WELCOME as long as heartbeats come, since a paused connector answers only when it is resumed.
 */
public abstract class SenderSession implements Session, ControlChannel.Listener {
  private static final int MAX_PARTITIONS = 65_536;

  protected final Wire wire;
  protected final SendCursor cursor;
  protected final Pacer pacer;
  protected final ControlChannel control;

  private final String streamName;
  private final long run;
  private final List<PartitionPosition> partitions = new ArrayList<>();
  private final DescriptionWriter descriptions;
  private boolean receiptSent;
  private boolean helloSent;
  private boolean welcomed;
  private long nowNanos;

  protected SenderSession(Wire wire, SendCursor cursor, long run, LinkSettings settings) {
    this.wire = wire;
    this.cursor = cursor;
    this.run = run;
    control = new ControlChannel(wire, settings.timeouts().peer(), this);
    descriptions = new DescriptionWriter(cursor.descriptions());
    streamName = settings.streamName();
    pacer = new Pacer(settings.flow());
  }

  /** Prepares to write into the receiver's region, and returns the largest record that it takes. */
  protected abstract PeerLimit begin(Welcome welcome);

  /** Writes what is waiting, and returns how much work that was. */
  protected abstract int write(long nowNanos);

  /** Takes a message that is not part of the handshake. */
  protected void onOtherMessage(byte type, byte[] message, int length) {}

  /** Frees all that the receiver is known to have, as the connection ends. */
  protected abstract void settle(boolean orderly);

  @Override
  public final int doWork(long now) {
    nowNanos = now;
    int work = poll(now);
    if (!welcomed) {
      work += sendHello();
    } else if (cursor.followRestart()) {
      cursor.throwIfDismissed();
      // Look for records first: each that is found has its description among those seen after.
      cursor.lookForRecords();
      work += descriptions.isDone() ? write(now) : descriptions.write(control);
    }
    return work + control.keepAlive();
  }

  private int poll(long now) {
    try {
      return control.poll(now);
    } catch (LinkException e) {
      throw e.isRefusal() ? cursor.refused(e.getMessage()) : e;
    }
  }

  @Override
  public final boolean isReady() {
    return welcomed;
  }

  @Override
  public final long idleNanos(long now) {
    return pacer.idleNanos(now);
  }

  @Override
  public final void end(String reason, boolean orderly) {
    settle(orderly);
    cursor.disconnected();
    control.close(0, reason, orderly, false);
  }

  @Override
  public final void onMessage(byte type, byte[] message, int length) {
    switch (type) {
      case Control.PARTITION -> onPartition(message, length);
      case Control.WELCOME -> onWelcome(message);
      default -> onOtherMessage(type, message, length);
    }
  }

  @Override
  public final void onWritten(long bytes) {
    throw Wire.violation("records to a sender");
  }

  private int sendHello() {
    if (helloSent || !control.canSend()) {
      return 0;
    }
    int parts = descriptions.write(control);
    if (parts > 0 || !descriptions.isDone()) {
      return parts;
    }
    if (!receiptSent && !cursor.receipt().isPlain()) {
      RunMessages.send(cursor.receipt(), control);
      receiptSent = true;
      return 1;
    }
    byte[] message = control.begin(Control.HELLO);
    Bytes.putLong(message, Control.HELLO_RUN, run);
    Bytes.putLong(message, Control.HELLO_OLDEST, cursor.oldestPosition());
    control.send(PeerText.write(streamName, message, Control.HELLO_NAME));
    helloSent = true;
    return 1;
  }

  private void onPartition(byte[] message, int length) {
    var position =
        new PartitionPosition(
            PeerText.read(message, Control.PARTITION_TOPIC, length),
            Bytes.getInt(message, Control.PARTITION_NUMBER),
            Bytes.getLong(message, Control.PARTITION_NEXT_OFFSET));
    if (welcomed || partitions.size() == MAX_PARTITIONS) {
      throw Wire.violation("a PARTITION too many, or after its WELCOME");
    }
    if (position.partition() < 0 || position.nextOffset() < 0) {
      throw Wire.violation("a negative partition or offset");
    }
    partitions.add(position);
  }

  private void onWelcome(byte[] message) {
    if (!helloSent || welcomed) {
      throw Wire.violation("a WELCOME out of turn");
    }
    PeerLimit limit = begin(Welcome.read(message));
    welcomed = true;
    pacer.start(nowNanos);
    cursor.connected(limit, partitions);
  }
}
