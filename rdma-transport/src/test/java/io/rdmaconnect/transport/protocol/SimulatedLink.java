package io.rdmaconnect.transport.protocol;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.ReceiveCursor;
import io.rdmaconnect.transport.buffer.SendBuffer;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.buffer.Wakers;
import io.rdmaconnect.transport.protocol.ring.RingReceiver;
import io.rdmaconnect.transport.protocol.ring.RingSender;
import io.rdmaconnect.transport.spi.Session;
import java.util.ArrayList;
import java.util.List;

/** The real ring code and buffers of both ends, on simulated wires and a simulated clock. */
public final class SimulatedLink {
  public static final int RING_BYTES = 4096;
  public static final int BUFFER_BYTES = 32 << 10;
  public static final LinkSettings SETTINGS =
      LinkFixture.settings(
          Direction.INBOUND,
          "rdma.transport=shm",
          "rdma.listen=/simulated",
          "rdma.peer.timeout.ms=1000",
          "rdma.max.record.bytes=1000000");

  public final SendBuffer sendBuffer;
  public final SendCursor sendCursor;
  public final List<LinkException> faults = new ArrayList<>();
  public ReceiveBuffer receiveBuffer;
  public ReceiveCursor receiveCursor;
  public SimulatedWire wire;
  public long nowNanos;

  /** Several, while a stale connection has not been found out. */
  private final List<Session> receivers = new ArrayList<>();

  private final int writeSlots;
  private final Wakers nobodySleeps;
  private Session sender;

  public SimulatedLink(int writeSlots) {
    this.writeSlots = writeSlots;
    // So that the tests cover the buffers of links with a thread and without.
    nobodySleeps = new Wakers(() -> {}, () -> {}, writeSlots % 2 == 0);
    sendBuffer = new SendBuffer(BUFFER_BYTES, nobodySleeps);
    sendCursor = new SendCursor(sendBuffer, Outbound.Reconnect.RESEND);
    restartReceiver();
    connect();
  }

  public boolean isConnected() {
    return sender != null;
  }

  public void connect() {
    if (wire != null) {
      wire.cut();
    }
    wire = new SimulatedWire(RING_BYTES, writeSlots);
    sender = new RingSender(wire, sendCursor, 7, SETTINGS);
    receivers.add(new RingReceiver(wire.other(), receiveBuffer, SETTINGS));
  }

  /** Forgets all that the receiving process held, and tells nobody. */
  public void restartReceiver() {
    receivers.clear();
    receiveBuffer = new ReceiveBuffer(BUFFER_BYTES, false, nobodySleeps, () -> nowNanos);
    receiveCursor = new ReceiveCursor(receiveBuffer);
    if (wire != null) {
      wire.other().cut();
    }
  }

  public void stepSender() {
    if (sender != null && !step(sender)) {
      sender = null;
    }
  }

  public void stepReceivers() {
    receivers.removeIf(receiver -> !step(receiver));
  }

  /** One turn of everything but the two users. */
  public void round() {
    nowNanos += 1_000_000;
    stepSender();
    wire.deliverAll();
    stepReceivers();
    wire.other().deliverAll();
  }

  private boolean step(Session session) {
    try {
      session.doWork(nowNanos);
      return true;
    } catch (LinkException e) {
      faults.add(e);
      session.end(e.getMessage(), e.isOrderly());
      return false;
    }
  }
}
