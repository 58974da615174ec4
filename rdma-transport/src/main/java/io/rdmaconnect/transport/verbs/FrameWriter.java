package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.buffer.PeerLimit;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.wire.Pacer;
import io.rdmaconnect.transport.wire.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/**
 * Sends each record's value as one frame, on RC or UD. Nothing comes back on this protocol, so a
 * record counts as acknowledged when its send has completed.
 */
final class FrameWriter implements Session {
  private final VerbsConnection connection;
  private final SendQueue sends;
  private final SendCursor cursor;
  private final Pacer pacer;
  private final PeerLimit limit;
  private final RegisteredMemory frames;
  private final long stride;
  private final int batchSize;
  private final long handshakeNanos;
  private final long startNanos = System.nanoTime();
  private boolean ready;
  private long lastCompletionNanos = startNanos;

  FrameWriter(VerbsConnection connection, SendCursor cursor, QueuePlan plan) {
    this.connection = connection;
    sends = connection.sends;
    this.cursor = cursor;
    pacer = new Pacer(plan.settings().flow());
    limit =
        new PeerLimit(
            plan.isDatagram() ? connection.port.mtuBytes() : Long.MAX_VALUE,
            "the MTU of " + connection.device.name() + ", which a ud frame must fit,",
            "Raise the interface's MTU, send fewer values, or use rc.");
    stride = ReceivePool.stride(plan.frameBytes());
    frames = connection.register(sends.depth() * stride, 0, "send buffers");
    batchSize = plan.asked().batchSize();
    handshakeNanos = plan.settings().timeouts().handshake().toNanos();
  }

  @Override
  public int doWork(long nowNanos) {
    int work = sends.reap();
    if (work > 0) {
      lastCompletionNanos = nowNanos;
      cursor.acknowledge(cursor.position() - (sends.added() - sends.completed()));
    } else if (sends.wasRefusedByPeer()) {
      throw LinkException.permanent(
          "The peer refused record "
              + cursor.oldestPosition()
              + ", which is most likely longer than its receive buffer. Send shorter frames, or raise the receiver's rdma.max.record.bytes.");
    } else {
      connection.health.throwIfBroken();
    }
    if (!ready) {
      return begin(nowNanos);
    }
    if (connection.health.isBroken()) {
      return 1;
    }
    return work + (cursor.followRestart() ? send(nowNanos) : 0);
  }

  @Override
  public boolean isReady() {
    return ready;
  }

  @Override
  public long idleNanos(long nowNanos) {
    return pacer.idleNanos(nowNanos);
  }

  @Override
  public long silentNanos(long nowNanos) {
    return nowNanos - lastCompletionNanos;
  }

  @Override
  public void end(String reason, boolean orderly) {
    cursor.disconnected();
  }

  private int begin(long nowNanos) {
    if (!connection.isEstablished()) {
      if (nowNanos - startNanos > handshakeNanos) {
        throw LinkException.passing(
            "The peer did not finish connecting within rdma.handshake.timeout.ms. Check its log.");
      }
      return 0;
    }
    ready = true;
    pacer.start(nowNanos);
    cursor.connected(limit, List.of());
    return 1;
  }

  private int send(long nowNanos) {
    int most = Math.min(batchSize, sends.room());
    int count = 0;
    for (; count < most && cursor.hasNext(); count++) {
      byte[] array = cursor.array();
      int record = cursor.start();
      int length = RecordLayout.valueLength(array, record);
      if (!cursor.fitsPeer(length)
          || !pacer.admit(nowNanos, RecordLayout.timestamp(array, record))) {
        break;
      }
      // The send that last had this buffer has completed, or the queue would have no room.
      long offset = sends.added() % sends.depth() * stride;
      int value = RecordLayout.valueStart(array, record);
      MemorySegment.copy(array, value, frames.memory(), ValueLayout.JAVA_BYTE, offset, length);
      sends.send(frames, offset, length);
      cursor.advance();
    }
    if (most == 0 && cursor.hasNext()) {
      cursor.stall();
    }
    // The last send goes unsignalled only if another is sure to follow it.
    sends.post(count < most || !cursor.hasNext() || !pacer.isUnpaced() || !nextFits());
    return count;
  }

  private boolean nextFits() {
    return RecordLayout.valueLength(cursor.array(), cursor.start()) <= limit.bytes();
  }
}
