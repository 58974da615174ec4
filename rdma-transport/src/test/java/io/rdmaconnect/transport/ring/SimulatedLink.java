package io.rdmaconnect.transport.ring;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.ReceiveCursor;
import io.rdmaconnect.transport.buffer.SendBuffer;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.buffer.Wakers;
import io.rdmaconnect.transport.wire.Session;
import java.util.ArrayList;
import java.util.List;

/** The real ring code and buffers of both ends, on simulated wires and a simulated clock. */
final class SimulatedLink {
  static final int RING_BYTES = 4096;
  static final int BUFFER_BYTES = 32 << 10;
  static final LinkSettings SETTINGS =
      LinkFixture.settings(
          Direction.INBOUND,
          "rdma.transport=shm",
          "rdma.listen=/simulated",
          "rdma.peer.timeout.ms=1000",
          "rdma.max.record.bytes=1000000");

  final SendBuffer sendBuffer;
  final SendCursor sendCursor;
  final List<LinkException> faults = new ArrayList<>();
  ReceiveBuffer receiveBuffer;
  ReceiveCursor receiveCursor;
  SimulatedWire wire;
  long nowNanos;

  /** Several, while a stale connection has not been found out. */
  private final List<Session> receivers = new ArrayList<>();

  private final int writeSlots;
  private final Wakers nobodySleeps;
  private Session sender;

  SimulatedLink(int writeSlots) {
    this.writeSlots = writeSlots;
    // So that the tests cover the buffers of links with a thread and without.
    nobodySleeps = new Wakers(() -> {}, () -> {}, writeSlots % 2 == 0);
    sendBuffer = new SendBuffer(BUFFER_BYTES, nobodySleeps);
    sendCursor = new SendCursor(sendBuffer, false);
    restartReceiver();
    connect();
  }

  boolean isConnected() {
    return sender != null;
  }

  void connect() {
    if (wire != null) {
      wire.cut();
    }
    wire = new SimulatedWire(RING_BYTES, writeSlots);
    sender = new RingSender(wire, sendCursor, 7, SETTINGS);
    receivers.add(new RingReceiver(wire.other(), receiveBuffer, SETTINGS));
  }

  /** Forgets all that the receiving process held, and tells nobody. */
  void restartReceiver() {
    receivers.clear();
    receiveBuffer = new ReceiveBuffer(BUFFER_BYTES, false, nobodySleeps);
    receiveCursor = new ReceiveCursor(receiveBuffer);
    if (wire != null) {
      wire.other().cut();
    }
  }

  void stepSender() {
    if (sender != null && !step(sender)) {
      sender = null;
    }
  }

  void stepReceivers() {
    receivers.removeIf(receiver -> !step(receiver));
  }

  /** One turn of everything but the two users. */
  void round() {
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
