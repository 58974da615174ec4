package io.rdmaconnect.transport.protocol.send;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.StreamCounters;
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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Receives frames as datagrams, and gives each sender a stream. Datagram senders never connect or
 * disconnect, so a stream opens with its first frame and ends when it falls silent.
 */
public final class DatagramReceiver implements Session, InboundMessageChannel.Events {
  /** Refused senders are remembered, so that each is reported once, but only this many. */
  private static final int MAX_REFUSED = 1024;

  private static final long SWEEP_NANOS = 100_000_000;

  /** Losses are reported at most this often, since an overload has many. */
  private static final long LOSS_REPORT_NANOS = 2_000_000_000;

  private static final class Sender {
    final ByteBuffer key;

    /** Null if the sender was refused. */
    final @Nullable Stream stream;

    long heardNanos;

    /** Whether it was refused only for lack of a place, which may be free soon. */
    boolean awaitsPlace;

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
  private final Consumer<String> onFault;
  private @Nullable Sender last;
  private int streams;
  private long polledNanos;
  private long sweptNanos;

  // Who has sent since losses were last counted, and the losses that are yet to be reported.
  private @Nullable Sender heard;
  private boolean heardSeveral;
  private long markedLosses;
  private long unmarkedLosses;
  private @Nullable Long reportedNanos;

  public DatagramReceiver(
      InboundMessageChannel.Datagrams channel,
      ReceiveBuffer buffer,
      LinkSettings settings,
      Consumer<String> onFault) {
    this.channel = channel;
    this.buffer = buffer;
    this.settings = settings;
    this.onFault = onFault;
    frameBytes = settings.guards().maxRecordBytes();
  }

  @Override
  public int doWork(long nowNanos) {
    polledNanos = nowNanos;
    int work;
    try {
      work = channel.poll(this, Integer.MAX_VALUE);
    } finally {
      buffer.endFrames();
    }
    long lost = channel.takeLost(nowNanos);
    if (lost != InboundMessageChannel.Datagrams.NOT_COUNTED) {
      countLosses(lost);
      reportLosses(nowNanos);
    }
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
    reportedNanos = null;
    reportLosses(polledNanos);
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
    if (last.stream != null && last.stream.isClosed()) {
      // The buffer has closed it for a newer sender's sake, but this one was only quiet.
      forget(senders.indexOf(last), "");
      last = admit(key);
      if (last.stream != null) {
        last.stream.markReopened();
      }
    }
    if (last.stream != null) {
      last.heardNanos = polledNanos;
    }
    heardSeveral |= heard != null && !last.equals(heard);
    heard = last;
    return last.stream;
  }

  /** The count is the port's, so it marks a stream only if no other sender was heard with it. */
  private void countLosses(long lost) {
    if (lost > 0) {
      Sender sender = heard == null && senders.size() == 1 ? senders.getFirst() : heard;
      Stream only = sender == null || heardSeveral ? null : sender.stream;
      if (only == null || only.isClosed()) {
        unmarkedLosses += lost;
      } else {
        buffer.dropFrames(only, lost);
        markedLosses += lost;
      }
    }
    heard = null;
    heardSeveral = false;
  }

  private void reportLosses(long nowNanos) {
    if (markedLosses + unmarkedLosses == 0
        || (reportedNanos != null && nowNanos - reportedNanos < LOSS_REPORT_NANOS)) {
      return;
    }
    String unmarked =
        " %s of them may be any sender's, and show only as gaps in a sequence: give each sender a port."
            .formatted(unmarkedLosses);
    onFault.accept(
        "The kernel dropped %s datagrams, most likely because the socket's buffer was full. Raise rdma.udp.receive.buffer.bytes and net.core.rmem_max, or send fewer.%s"
            .formatted(markedLosses + unmarkedLosses, unmarkedLosses > 0 ? unmarked : ""));
    reportedNanos = nowNanos;
    markedLosses = 0;
    unmarkedLosses = 0;
  }

  private Sender admit(ByteBuffer key) {
    InboundMessageChannel.Source source = channel.source();
    InetAddress address = source.address();
    String refusal;
    Stream stream = null;
    boolean awaitsPlace = false;
    if (address != null && !settings.guards().allows(address)) {
      refusal = "it is not in rdma.allowed.peers. Add it there, if it is yours.";
    } else if (settings.guards().refusalOfStream(source.name()) != null) {
      refusal = "it is not in rdma.allowed.streams. Add it there, if it is yours.";
    } else if (!findPlace(source.name())) {
      awaitsPlace = true;
      refusal = "there are as many senders as rdma.max.peers allows. Raise that.";
    } else {
      stream = buffer.open(new Stream.Sender(source.name(), source.peer()));
      refusal = stream == null ? "the buffer is full. Resume the connector." : null;
    }
    ByteBuffer copy = ByteBuffer.allocate(key.remaining()).put(key.duplicate()).flip();
    var sender = new Sender(copy, stream, polledNanos);
    sender.awaitsPlace = awaitsPlace;
    if (stream != null || senders.size() - streams < MAX_REFUSED) {
      streams += stream == null ? 0 : 1;
      byKey.put(copy, sender);
      senders.add(sender);
    }
    if (refusal != null) {
      onFault.accept("Ignoring the frames of " + source.peer() + ": " + refusal);
    }
    return sender;
  }

  /** A sender that restarts has a new port or queue pair, and may take its quiet old place. */
  private boolean findPlace(String name) {
    if (buffer.streams().openCount() < settings.guards().maxPeers()) {
      return true;
    }
    Map<String, Long> places =
        buffer.streams().counters().stream()
            .collect(Collectors.toMap(StreamCounters::name, each -> (long) each.open()));
    long own = places.getOrDefault(name, 0L);
    for (int i = 0; i < senders.size(); i++) {
      Sender old = senders.get(i);
      if (old.stream == null
          || old.stream.isClosed()
          || polledNanos - old.heardNanos <= Prober.QUIET_NANOS) {
        continue;
      }
      // A script that opens a socket for each datagram must not keep other hosts out.
      if (old.stream.name().equals(name) || places.getOrDefault(old.stream.name(), 0L) > own + 1) {
        forget(i, "It fell silent, and a new sender has taken its place.");
        return true;
      }
    }
    return false;
  }

  private void forgetSilent(long nowNanos) {
    sweptNanos = nowNanos;
    last = null;
    long timeout = settings.timeouts().peer().toNanos();
    for (int i = senders.size() - 1; i >= 0; i--) {
      Sender sender = senders.get(i);
      long patience = sender.awaitsPlace ? Math.min(timeout, Prober.QUIET_NANOS) : timeout;
      if (nowNanos - sender.heardNanos > patience) {
        forget(i, "It fell silent.");
      }
    }
  }

  private void forget(int index, String reason) {
    Sender sender = senders.remove(index);
    byKey.remove(sender.key);
    if (sender.equals(heard)) {
      heard = null;
    }
    if (sender.equals(last)) {
      last = null;
    }
    if (sender.stream != null) {
      streams--;
      buffer.close(sender.stream, reason);
    }
  }
}
