package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.wire.Session;
import org.jspecify.annotations.Nullable;

/** Receives one RC peer's frames on the {@code send} protocol. */
final class FrameReader implements Session {
  private final VerbsConnection connection;
  private final CompletionQueue completions;
  private final ReceivePool receives;
  private final Health health;
  private final ReceiveBuffer buffer;
  private final int frameBytes;
  private final long timeoutNanos;
  private @Nullable Stream stream;
  private long lastHeardNanos = System.nanoTime();
  private long lastProbeNanos = lastHeardNanos;

  FrameReader(VerbsConnection connection, ReceiveBuffer buffer, QueuePlan plan) {
    this.connection = connection;
    completions = connection.receiveCompletions;
    receives = connection.receives;
    health = connection.health;
    this.buffer = buffer;
    frameBytes = plan.frameBytes();
    timeoutNanos = plan.settings().timeouts().peer().toNanos();
  }

  @Override
  public int doWork(long nowNanos) {
    if (stream == null) {
      stream = open();
    }
    // Read first: all that came before the break is then in the queue, and is taken before the end.
    boolean broken = health.isBroken();
    // Unpolled completions keep their buffers, and a sender that finds none waits.
    int most =
        buffer.dropsWhenFull()
            ? completions.batchSize()
            : buffer.frameRoom(completions.batchSize(), frameBytes);
    if (most == 0) {
      lastHeardNanos = nowNanos;
      return 0;
    }
    int count = completions.poll(most);
    if (count > 0) {
      lastHeardNanos = nowNanos;
      take(stream, count, nowNanos);
      return count;
    }
    if (count < 0) {
      health.failQueue();
    }
    if (broken) {
      health.throwIfBroken();
    }
    return watchPeer(nowNanos);
  }

  @Override
  public boolean isReady() {
    return stream != null;
  }

  @Override
  public long silentNanos(long nowNanos) {
    return nowNanos - lastHeardNanos;
  }

  @Override
  public void end(String reason, boolean orderly) {
    if (stream != null) {
      buffer.close(stream, reason);
    }
  }

  private Stream open() {
    Stream opened = buffer.open(new Stream.Sender(connection.peerHost(), connection.peer(), 0, 0));
    if (opened == null) {
      throw LinkException.passing(
          "The buffer has no room for another peer. Resume the connector, or bring Kafka back.");
    }
    return opened;
  }

  private void take(Stream from, int count, long nowNanos) {
    for (int i = 0; i < count; i++) {
      long index = completions.requestId(i);
      int status = completions.status(i);
      if (status == Ibv.IBV_WC_SUCCESS && completions.opcode(i) != Ibv.IBV_WC_RECV_RDMA_WITH_IMM) {
        buffer.addFrame(
            from, receives.memory(), receives.offset(index), completions.length(i), nowNanos);
      } else if (status == Ibv.IBV_WC_WR_FLUSH_ERR) {
        health.failCompletion(status);
      } else {
        reject(from, status);
      }
      receives.release(index);
    }
    // A stopped queue pair would flush them straight back.
    if (!health.isBroken()) {
      receives.repostIfLow(health);
    }
  }

  private void reject(Stream from, int status) {
    String reason =
        status == Ibv.IBV_WC_SUCCESS
            ? "The peer made an RDMA WRITE, but this link speaks send. Check rdma.protocol."
            : "A frame failed with '%s': it is most likely longer than rdma.max.record.bytes (%d)."
                    .formatted(Health.describe(status), frameBytes)
                + " Raise that, or send shorter frames.";
    buffer.reject(from, reason);
    health.fail(LinkException.passing(reason));
  }

  /**
   * A dead host sends no disconnect, so a silent peer is probed with a WRITE of no bytes. Its
   * adapter answers that without a key, a receive or its program's knowledge.
   */
  private int watchPeer(long nowNanos) {

    SendQueue sends = connection.sends;
    if (nowNanos - lastHeardNanos > timeoutNanos && nowNanos - lastProbeNanos > timeoutNanos) {
      if (!connection.isEstablished() || sends.awaitsCompletion()) {
        throw LinkException.passing(
            "The peer has been silent and does not answer a probe: it or the network is down.");
      }
      lastProbeNanos = nowNanos;
      sends.write(receives.buffers(), 0, 0, 0, 0);
      sends.post(true);
    }
    return sends.reap();
  }
}
