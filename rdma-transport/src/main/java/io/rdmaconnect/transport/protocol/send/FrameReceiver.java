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
  private final int batchSize;
  private final int frameBytes;
  private final long timeoutNanos;
  private @Nullable Stream stream;
  private long polledNanos;
  private long lastHeardNanos;
  private long lastProbeNanos;

  public FrameReceiver(
      InboundMessageChannel.Connected channel, ReceiveBuffer buffer, LinkSettings settings) {
    this.channel = channel;
    this.buffer = buffer;
    batchSize = settings.queues().batchSize();
    frameBytes = settings.guards().maxRecordBytes();
    timeoutNanos = settings.timeouts().peer().toNanos();
  }

  @Override
  public int doWork(long nowNanos) {
    if (stream == null) {
      openStream(nowNanos);
    }
    int most = buffer.dropsWhenFull() ? batchSize : buffer.frameRoom(batchSize, frameBytes);
    if (most == 0) {
      // Backpressure: the peer is waiting for us, so its silence says nothing.
      lastHeardNanos = nowNanos;
      return 0;
    }
    polledNanos = nowNanos;
    int work = channel.poll(this, most);
    probeIfSilent(nowNanos);
    return work;
  }

  @Override
  public void onMessage(MemorySegment memory, long offset, int length) {
    lastHeardNanos = polledNanos;
    buffer.addFrame(Objects.requireNonNull(stream), memory, offset, length, polledNanos);
  }

  @Override
  public void onRejected(String causeAndRemedy) {
    lastHeardNanos = polledNanos;
    buffer.reject(Objects.requireNonNull(stream), causeAndRemedy);
  }

  @Override
  public boolean isReady() {
    return stream != null;
  }

  @Override
  public long silentNanos(long nowNanos) {
    return stream == null ? 0 : nowNanos - lastHeardNanos;
  }

  @Override
  public void end(String reason, boolean orderly) {
    if (stream != null) {
      buffer.close(stream, reason);
    }
  }

  private void openStream(long nowNanos) {
    InboundMessageChannel.Source source = channel.source();
    stream = buffer.open(new Stream.Sender(source.name(), source.peer(), 0, 0));
    if (stream == null) {
      throw LinkException.passing(
          "The buffer has no room for another peer. Resume the connector, or bring Kafka back.");
    }
    lastHeardNanos = nowNanos;
    lastProbeNanos = nowNanos;
  }

  /** The protocol has no heartbeat, and a host that dies sends no disconnect. */
  private void probeIfSilent(long nowNanos) {
    if (nowNanos - lastHeardNanos > timeoutNanos && nowNanos - lastProbeNanos > timeoutNanos) {
      lastProbeNanos = nowNanos;
      if (!channel.probe()) {
        throw LinkException.passing(
            "The peer has been silent and does not answer a probe: it or the network is down.");
      }
    }
  }
}
