package io.rdmaconnect.transport.protocol.send;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.spi.Session;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Receives frames as datagrams, and gives each sender a stream. Datagram senders never connect or
 * disconnect, so a stream opens with its first frame and ends when it falls silent.
 */
public final class DatagramReceiver implements Session, InboundMessageChannel.Events {
  /** Refused senders are remembered, so that each is reported once, but only this many. */
  private static final int MAX_REFUSED = 1024;

  private static final long SWEEP_NANOS = 100_000_000;

  private static final class Sender {
    final ByteBuffer key;

    /** Null if the sender was refused. */
    final @Nullable Stream stream;

    long heardNanos;

    Sender(ByteBuffer key, @Nullable Stream stream, long heardNanos) {
      this.key = key;
      this.stream = stream;
      this.heardNanos = heardNanos;
    }
  }

  private final Map<ByteBuffer, Sender> byKey = new HashMap<>();

  /** The same senders in a list, since iterating over a map allocates. */
  private final List<Sender> senders = new ArrayList<>();

  private final InboundMessageChannel.Datagrams channel;
  private final ReceiveBuffer buffer;
  private final LinkSettings settings;
  private final int frameBytes;
  private final Consumer<String> onRefusal;
  private @Nullable Sender last;
  private int streams;
  private long polledNanos;
  private long sweptNanos;

  public DatagramReceiver(
      InboundMessageChannel.Datagrams channel,
      ReceiveBuffer buffer,
      LinkSettings settings,
      Consumer<String> onRefusal) {
    this.channel = channel;
    this.buffer = buffer;
    this.settings = settings;
    this.onRefusal = onRefusal;
    frameBytes = settings.guards().maxRecordBytes();
  }

  @Override
  public int doWork(long nowNanos) {
    polledNanos = nowNanos;
    int work = channel.poll(this, Integer.MAX_VALUE);
    // The clock's origin is arbitrary, so the first difference may be negative.
    if (work == 0 && Math.abs(nowNanos - sweptNanos) >= SWEEP_NANOS) {
      forgetSilent(nowNanos);
    }
    return work;
  }

  @Override
  public void onMessage(MemorySegment memory, long offset, int length) {
    if (length > frameBytes) {
      onRejected(
          "A frame of %d bytes is longer than rdma.max.record.bytes (%d). Raise that, or send"
                  .formatted(length, frameBytes)
              + " shorter frames.");
      return;
    }
    Stream stream = streamOfSender();
    if (stream != null) {
      buffer.addFrame(stream, memory, offset, length, polledNanos);
    }
  }

  @Override
  public void onRejected(String causeAndRemedy) {
    Stream stream = streamOfSender();
    if (stream != null) {
      buffer.reject(stream, causeAndRemedy);
    }
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public void end(String reason, boolean orderly) {
    while (!senders.isEmpty()) {
      forget(senders.size() - 1, reason);
    }
  }

  /** The stream of the current frame's sender, or null if that sender is refused. */
  private @Nullable Stream streamOfSender() {
    ByteBuffer key = channel.sourceKey();
    // Frames tend to come in bursts from one sender, which spares the hash lookup.
    if (last == null || !last.key.equals(key)) {
      Sender known = byKey.get(key);
      last = known != null ? known : admit(key);
    }
    if (last.stream != null) {
      last.heardNanos = polledNanos;
    }
    return last.stream;
  }

  private Sender admit(ByteBuffer key) {
    InboundMessageChannel.Source source = channel.source();
    InetAddress address = source.address();
    String refusal;
    Stream stream = null;
    if (address != null && !settings.guards().allows(address)) {
      refusal = "it is not in rdma.allowed.peers. Add it there, if it is yours.";
    } else if (settings.guards().refusalOfStream(source.name()) != null) {
      refusal = "it is not in rdma.allowed.streams. Add it there, if it is yours.";
    } else if (streams >= settings.guards().maxPeers()) {
      refusal = "there are as many senders as rdma.max.peers allows. Raise that.";
    } else {
      stream = buffer.open(new Stream.Sender(source.name(), source.peer()));
      refusal = stream == null ? "the buffer is full. Resume the connector." : null;
    }
    ByteBuffer copy = ByteBuffer.allocate(key.remaining()).put(key.duplicate()).flip();
    var sender = new Sender(copy, stream, polledNanos);
    if (stream != null || senders.size() - streams < MAX_REFUSED) {
      streams += stream == null ? 0 : 1;
      byKey.put(copy, sender);
      senders.add(sender);
    }
    if (refusal != null) {
      onRefusal.accept("Ignoring the frames of " + source.peer() + ": " + refusal);
    }
    return sender;
  }

  private void forgetSilent(long nowNanos) {
    sweptNanos = nowNanos;
    last = null;
    long timeout = settings.timeouts().peer().toNanos();
    for (int i = senders.size() - 1; i >= 0; i--) {
      if (nowNanos - senders.get(i).heardNanos > timeout) {
        forget(i, "It fell silent.");
      }
    }
  }

  private void forget(int index, String reason) {
    Sender sender = senders.remove(index);
    byKey.remove(sender.key);
    if (sender.stream != null) {
      streams--;
      buffer.close(sender.stream, reason);
    }
  }
}
