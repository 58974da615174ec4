package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.spi.OutboundMessageChannel;
import io.rdmaconnect.transport.spi.PeerLimit;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.queue.QueuePlan;
import io.rdmaconnect.transport.verbs.queue.ReceivePool;
import io.rdmaconnect.transport.verbs.queue.RegisteredMemory;
import io.rdmaconnect.transport.verbs.queue.SendQueue;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Sends each message as one SEND, on RC or UD, from a buffer for each place in the send queue. */
final class VerbsOutboundChannel implements OutboundMessageChannel {
  private final VerbsConnection connection;
  private final SendQueue sends;
  private final boolean datagram;
  private final RegisteredMemory buffers;
  private final long stride;

  /**
   * The requests up to this one are no messages of the current sender: probes, or an earlier
   * sender's.
   */
  private long foreign;

  /**
   * The completed requests that {@link #poll} has reported. A receiver on the queue pair reaps too.
   */
  private long reported;

  private long lastFrame;

  VerbsOutboundChannel(VerbsConnection connection, QueuePlan plan) {
    this.connection = connection;
    sends = connection.sends;
    datagram = plan.isDatagram();
    stride = ReceivePool.stride(plan.frameBytes());
    buffers = connection.register(sends.depth() * stride, 0, "send buffers");
  }

  @Override
  public boolean isEstablished() {
    return connection.isEstablished();
  }

  @Override
  public PeerLimit limit() {
    if (connection.framesMustFitMtu()) {
      return new PeerLimit(
          connection.mtuBytes,
          "the MTU of the path from " + connection.device.name() + ", which a frame must fit,",
          datagram
              ? "Raise the MTU of both hosts' interfaces, send fewer values, or use rc."
              : "Give both hosts' interfaces the same MTU.");
    }
    // Only a closed loop can have buffers that another sender's keys have sized.
    return new PeerLimit(
        stride,
        "the rdma.max.record.bytes with which the connection was made",
        "Stop both its source and its sink, and start them again.");
  }

  @Override
  public int room() {
    return sends.room();
  }

  @Override
  public void send(byte[] array, int offset, int length) {
    // The send that last used this buffer has completed, or the queue would have no room.
    long buffer = sends.added() % sends.depth() * stride;
    MemorySegment.copy(array, offset, buffers.memory(), ValueLayout.JAVA_BYTE, buffer, length);
    sends.send(buffers, buffer, length);
    lastFrame = sends.added();
  }

  /**
   * Makes one copy, to the end of the messages' buffers. Each message then lies in its own buffer
   * or a later message's, and sends complete in order, so none is overwritten in flight.
   */
  @Override
  public void sendAlike(byte[] array, int offset, int length, int apart, int count) {
    if (apart > stride) {
      OutboundMessageChannel.super.sendAlike(array, offset, length, apart, count);
      return;
    }
    for (int sent = 0; sent < count; ) {
      int first = (int) (sends.added() % sends.depth());
      int adjacent = Math.min(count - sent, sends.depth() - first);
      int bytes = (adjacent - 1) * apart + length;
      long at = (first + adjacent) * stride - (long) adjacent * apart;
      MemorySegment.copy(
          array, offset + sent * apart, buffers.memory(), ValueLayout.JAVA_BYTE, at, bytes);
      for (int i = 0; i < adjacent; i++) {
        sends.send(buffers, at + (long) i * apart, length);
      }
      sent += adjacent;
    }
    lastFrame = sends.added();
  }

  @Override
  public void flush(boolean confirm) {
    sends.post(confirm);
  }

  @Override
  public int poll() {
    sends.reap();
    int count = (int) (sends.completed() - reported);
    reported = sends.completed();
    if (count == 0 && !wasRefused()) {
      connection.health.throwIfBroken();
    }
    return count;
  }

  @Override
  public int inFlight() {
    return (int) (sends.added() - Math.max(sends.completed(), foreign));
  }

  /** A datagram's receiver cannot be probed, so the newest one that asks is served. */
  @Override
  public boolean probe() {
    if (datagram || !connection.probe()) {
      return false;
    }
    forgetInFlight();
    return true;
  }

  /** Whether a frame of any sender, this or an earlier one, is still on its way. */
  boolean hasFramesInFlight() {
    return inFlight() > 0 || (sends.awaitsCompletion() && sends.completed() < lastFrame);
  }

  void forgetInFlight() {
    foreign = sends.added();
  }

  @Override
  public boolean wasRefused() {
    return (sends.failure() == Ibv.IBV_WC_REM_INV_REQ_ERR || mayHaveDied())
        && sends.completed() >= foreign;
  }

  /**
   * Soft-RoCE gives this for a long frame, but any adapter does when its peer's memory has gone.
   */
  @Override
  public boolean mayHaveDied() {
    return sends.failure() == Ibv.IBV_WC_REM_OP_ERR;
  }

  @Override
  public boolean isBroken() {
    return connection.health.isBroken();
  }
}
