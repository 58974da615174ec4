package io.rdmaconnect.transport.protocol.send;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.spi.Session;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Receives the frames of one connected peer. */
public final class FrameReceiver implements Session, InboundMessageChannel.Events {
  private final InboundMessageChannel.Connected channel;
  private final ReceiveBuffer buffer;
  private final Prober prober;
  private final LinkSettings.Guards guards;
  private final int batchSize;
  private final int frameBytes;
  private final long timeoutNanos;
  private @Nullable Stream stream;
  private long polledNanos;

  public FrameReceiver(
      InboundMessageChannel.Connected channel, ReceiveBuffer buffer, LinkSettings settings) {
    this.channel = channel;
    this.buffer = buffer;
    prober = new Prober(channel::probe);
    guards = settings.guards();
    batchSize = settings.queues().batchSize();
    frameBytes = settings.guards().maxRecordBytes();
    timeoutNanos = settings.timeouts().peer().toNanos();
  }

  @Override
  public int doWork(long nowNanos) {
    if (stream == null) {
      openStream(nowNanos);
    } else if (stream.isClosed() && !reopenStream()) {
      prober.heard(nowNanos);
      return 0;
    }
    int most = buffer.dropsWhenFull() ? batchSize : buffer.frameRoom(batchSize, frameBytes);
    if (most == 0) {
      // Backpressure: the peer is waiting for us, so its silence says nothing.
      prober.heard(nowNanos);
      Objects.requireNonNull(stream).markHeldBack(nowNanos);
      return 0;
    }
    polledNanos = nowNanos;
    int work;
    try {
      work = channel.poll(this, most);
    } finally {
      buffer.endFrames();
    }
    probeIfSilent(nowNanos);
    return work;
  }

  @Override
  public void onMessage(MemorySegment memory, long offset, int length) {
    if (length > frameBytes) {
      // In a closed loop the sink's keys may have made the buffers larger.
      onRejected(
          "A frame of %s bytes is longer than rdma.max.record.bytes (%s). Raise that, or send shorter frames."
              .formatted(length, frameBytes));
      return;
    }
    prober.heard(polledNanos);
    buffer.addFrame(Objects.requireNonNull(stream), memory, offset, length, polledNanos);
  }

  @Override
  public void onRejected(String causeAndRemedy) {
    prober.heard(polledNanos);
    buffer.reject(Objects.requireNonNull(stream), causeAndRemedy);
  }

  @Override
  public boolean isReady() {
    return stream != null;
  }

  @Override
  public boolean failsProbe(long nowNanos) {
    return stream != null && prober.fails(nowNanos, Prober.QUIET_NANOS);
  }

  @Override
  public void end(String reason, boolean orderly) {
    if (stream != null) {
      buffer.close(stream, reason);
    }
  }

  private void openStream(long nowNanos) {
    InboundMessageChannel.Source source = channel.source();
    String refusal = guards.refusalOfStream(source.name());
    if (refusal != null) {
      throw LinkException.passing(refusal);
    }
    stream = buffer.open(new Stream.Sender(source.name(), source.peer()));
    if (stream == null) {
      throw LinkException.passing(
          "The buffer has no room for another peer. Resume the connector, or bring Kafka back.");
    }
    prober.heard(nowNanos);
  }

  /** The buffer has closed it for a newer sender's sake. While that is full, the peer waits. */
  private boolean reopenStream() {
    InboundMessageChannel.Source source = channel.source();
    Stream again = buffer.open(new Stream.Sender(source.name(), source.peer()));
    if (again != null) {
      again.markReopened();
      stream = again;
    }
    return again != null;
  }

  /** The protocol has no heartbeat, and a host that dies sends no disconnect. */
  private void probeIfSilent(long nowNanos) {
    if (prober.fails(nowNanos, timeoutNanos)) {
      throw LinkException.passing(
          "The peer has been silent and does not answer a probe: it or the network is down.");
    }
  }
}
