package io.rdmaconnect.transport.protocol.send;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.protocol.Pacer;
import io.rdmaconnect.transport.spi.OutboundMessageChannel;
import io.rdmaconnect.transport.spi.PeerLimit;
import io.rdmaconnect.transport.spi.Session;
import java.util.List;

/**
 * Sends each record's value as one frame. The peer never answers on this protocol, so a record
 * counts as acknowledged when its send has completed.
 */
public final class FrameSender implements Session {
  private final OutboundMessageChannel channel;
  private final SendCursor cursor;
  private final Pacer pacer;
  private final Prober prober;
  private final PeerLimit limit;
  private final int batchSize;
  private final long handshakeNanos;
  private boolean started;
  private boolean ready;

  private long startNanos;

  public FrameSender(OutboundMessageChannel channel, SendCursor cursor, LinkSettings settings) {
    this.channel = channel;
    this.cursor = cursor;
    pacer = new Pacer(settings.flow());
    prober = new Prober(channel::probe);
    limit = channel.limit();
    batchSize = settings.queues().batchSize();
    handshakeNanos = settings.timeouts().handshake().toNanos();
  }

  @Override
  public int doWork(long nowNanos) {
    int work = channel.poll();
    if (work > 0) {
      prober.heard(nowNanos);
      cursor.acknowledge(cursor.position() - channel.inFlight());
    } else if (channel.wasRefused()) {
      throw refusal();
    }
    if (!ready) {
      return awaitPeer(nowNanos);
    }
    if (channel.isBroken()) {
      // Keep the link awake: later polls collect the last completions, and then throw.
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
    return Math.min(pacer.idleNanos(nowNanos), channel.idleNanos(nowNanos));
  }

  @Override
  public boolean failsProbe(long nowNanos) {
    // A send in flight is a probe itself: the adapter gives up on a dead peer, and waits for a slow
    // one.
    if (channel.inFlight() > 0) {
      prober.heard(nowNanos);
    }
    return ready && prober.fails(nowNanos, Prober.QUIET_NANOS);
  }

  @Override
  public void end(String reason, boolean orderly) {
    cursor.disconnected();
  }

  private LinkException refusal() {
    String refused =
        "The peer refused record %s, which is most likely longer than its receive buffer"
            .formatted(cursor.oldestPosition());
    String remedy = "Send shorter frames, or raise the receiver's rdma.max.record.bytes.";
    return channel.mayHaveDied() && !cursor.noteRefusal()
        ? LinkException.passing(
            refused + ", unless the peer has died. It is sent once more. " + remedy)
        : LinkException.permanent(refused + ". " + remedy);
  }

  private int awaitPeer(long nowNanos) {
    if (!started) {
      started = true;
      startNanos = nowNanos;
    }
    if (!channel.isEstablished()) {
      if (nowNanos - startNanos > handshakeNanos) {
        throw LinkException.passing(
            "The peer did not finish connecting within rdma.handshake.timeout.ms. Check its log.");
      }
      return 0;
    }
    ready = true;
    prober.heard(nowNanos);
    pacer.start(nowNanos);
    cursor.connected(limit, List.of());
    return 1;
  }

  private int send(long nowNanos) {
    int most = Math.min(batchSize, channel.room());
    int count = 0;
    cursor.lookForRecords();
    while (count < most && cursor.hasNext()) {
      byte[] array = cursor.array();
      int record = cursor.start();
      int length = RecordLayout.valueLength(array, record);
      if (!cursor.fitsPeer(length)
          || !pacer.admit(nowNanos, RecordLayout.timestamp(array, record))) {
        break;
      }
      int alike = pacer.isUnpaced() ? cursor.countAlike(most - count) : 1;
      int stride = Bytes.align(RecordLayout.length(array, record));
      channel.sendAlike(array, RecordLayout.valueStart(array, record), length, stride, alike);
      cursor.advance(alike);
      count += alike;
    }
    if (most == 0 && cursor.hasNext()) {
      cursor.stall();
    }
    // The last send goes unconfirmed only if another is sure to follow it.
    channel.flush(count < most || !cursor.hasNext() || !pacer.isUnpaced() || !nextFits());
    return count;
  }

  private boolean nextFits() {
    return RecordLayout.valueLength(cursor.array(), cursor.start()) <= limit.bytes();
  }
}
