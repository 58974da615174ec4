package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.spi.OutboundMessageChannel;
import io.rdmaconnect.transport.spi.PeerLimit;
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

  /** How many requests the queue had taken with the last probe, which is no message. */
  private long afterProbe;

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
    return new PeerLimit(
        datagram ? connection.port.mtuBytes() : Long.MAX_VALUE,
        "the MTU of " + connection.device.name() + ", which a ud frame must fit,",
        "Raise the interface's MTU, send fewer values, or use rc.");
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
  }

  @Override
  public void flush(boolean confirm) {
    sends.post(confirm);
  }

  @Override
  public int poll() {
    int count = sends.reap();
    if (count == 0 && !wasRefused()) {
      connection.health.throwIfBroken();
    }
    return count;
  }

  @Override
  public int inFlight() {
    return (int) (sends.added() - Math.max(sends.completed(), afterProbe));
  }

  /** A datagram's receiver cannot be probed, so the newest one that asks is served. */
  @Override
  public boolean probe() {
    if (datagram || sends.awaitsCompletion()) {
      return false;
    }
    sends.write(buffers, 0, 0, 0, 0);
    sends.post(true);
    afterProbe = sends.added();
    return true;
  }

  @Override
  public boolean wasRefused() {
    return sends.wasRefusedByPeer() && sends.completed() >= afterProbe;
  }

  @Override
  public boolean isBroken() {
    return connection.health.isBroken();
  }
}
