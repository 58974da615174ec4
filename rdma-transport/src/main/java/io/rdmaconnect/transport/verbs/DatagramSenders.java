package io.rdmaconnect.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.Stream;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a UD queue pair's senders apart, by address and queue pair, and gives each a stream. */
final class DatagramSenders {
  private static final int ADDRESS_BYTES = 16;
  private static final int KEY_BYTES = ADDRESS_BYTES + Integer.BYTES;

  // The 40 bytes before a frame: a GRH or IPv6 header, or an IPv4 header in the second half.
  private static final int SOURCE_GID = 8;
  private static final int IPV4_HEADER = 20;
  private static final int IPV4_PROTOCOL = 29;
  private static final int IPV4_SOURCE = 32;
  private static final byte IPV4_WITHOUT_OPTIONS = 0x45;
  private static final byte UDP = 17;

  private static final int MAX_REFUSED = 1024;
  private static final long SWEEP_NANOS = 100_000_000;

  /** A sender with no stream was refused, and is remembered so that it is reported only once. */
  private static final class Sender {
    final ByteBuffer key;
    final @Nullable Stream stream;
    long heardNanos;

    Sender(ByteBuffer key, @Nullable Stream stream, long heardNanos) {
      this.key = key;
      this.stream = stream;
      this.heardNanos = heardNanos;
    }
  }

  private final Map<ByteBuffer, Sender> senders = new HashMap<>();

  /** The same senders, since walking a map allocates. */
  private final List<Sender> remembered = new ArrayList<>();

  private final ByteBuffer probe = ByteBuffer.allocate(KEY_BYTES);
  private final ReceiveBuffer buffer;
  private final LinkSettings settings;
  private final boolean ethernet;
  private final Consumer<String> onRefusal;
  private @Nullable Sender last;
  private long lastHigh;
  private long lastLow;
  private long lastRest;
  private long lastSource;
  private int streams;
  private long nextSweepNanos = System.nanoTime();

  DatagramSenders(
      ReceiveBuffer buffer, LinkSettings settings, boolean ethernet, Consumer<String> onRefusal) {
    this.buffer = buffer;
    this.settings = settings;
    this.ethernet = ethernet;
    this.onRefusal = onRefusal;
  }

  /** The stream of this frame's sender, or null if the sender is refused. */
  @Nullable Stream find(
      CompletionQueue completions, int index, MemorySegment memory, long grh, long nowNanos) {
    // Frames come in runs from one sender, and these words hold its address in any kind of header.
    long high = memory.get(JAVA_LONG_UNALIGNED, grh + SOURCE_GID);
    long low = memory.get(JAVA_LONG_UNALIGNED, grh + SOURCE_GID + Long.BYTES);
    long rest = memory.get(JAVA_LONG_UNALIGNED, grh + IPV4_SOURCE);
    long source =
        (long) completions.sourceLid(index) << Integer.SIZE | completions.sourceQueuePair(index);
    if (last == null
        || high != lastHigh
        || low != lastLow
        || rest != lastRest
        || source != lastSource) {
      last = lookUp(completions, index, memory, grh, nowNanos);
      lastHigh = high;
      lastLow = low;
      lastRest = rest;
      lastSource = source;
    }
    if (last.stream != null) {
      last.heardNanos = nowNanos;
    }
    return last.stream;
  }

  private Sender lookUp(
      CompletionQueue completions, int index, MemorySegment memory, long grh, long nowNanos) {
    byte[] key = probe.array();
    Arrays.fill(key, (byte) 0);
    if (!completions.hasGrh(index)) {
      probe.putInt(ADDRESS_BYTES - Integer.BYTES, completions.sourceLid(index));
    } else if (ethernet && isIpv4(memory, grh)) {
      probe.putShort(10, (short) -1); // As an IPv4-mapped address.
      MemorySegment.copy(memory, JAVA_BYTE, grh + IPV4_SOURCE, key, 12, 4);
    } else {
      MemorySegment.copy(memory, JAVA_BYTE, grh + SOURCE_GID, key, 0, ADDRESS_BYTES);
    }
    probe.putInt(ADDRESS_BYTES, completions.sourceQueuePair(index));
    Sender sender = senders.get(probe);
    return sender != null ? sender : meet(completions.hasGrh(index), nowNanos);
  }

  void forgetSilent(long nowNanos) {
    if (nowNanos - nextSweepNanos < 0) {
      return;
    }
    nextSweepNanos = nowNanos + SWEEP_NANOS;
    last = null;
    long timeout = settings.timeouts().peer().toNanos();
    for (int i = remembered.size() - 1; i >= 0; i--) {
      if (nowNanos - remembered.get(i).heardNanos > timeout) {
        forget(i, "It fell silent.");
      }
    }
  }

  void closeAll(String reason) {
    while (!remembered.isEmpty()) {
      forget(remembered.size() - 1, reason);
    }
  }

  private Sender meet(boolean hasGrh, long nowNanos) {
    InetAddress address = Sockaddr.address(Arrays.copyOf(probe.array(), ADDRESS_BYTES));
    String name =
        hasGrh ? address.getHostAddress() : "lid-" + probe.getInt(ADDRESS_BYTES - Integer.BYTES);
    String peer = name + " (queue pair " + probe.getInt(ADDRESS_BYTES) + ")";
    // On InfiniBand a frame has no IP address, so only the sender's request for ours was checked.
    String refusal = null;
    Stream stream = null;
    if (ethernet && !settings.guards().allows(address)) {
      refusal = "it is not in rdma.allowed.peers. Add it there, if it is yours.";
    } else if (streams >= settings.guards().maxPeers()) {
      refusal = "there are as many senders as rdma.max.peers allows. Raise that.";
    } else {
      stream = buffer.open(new Stream.Sender(name, peer, 0, 0));
      refusal = stream == null ? "the buffer is full. Resume the connector." : null;
    }
    var sender = new Sender(ByteBuffer.wrap(probe.array().clone()), stream, nowNanos);
    if (stream != null || senders.size() - streams < MAX_REFUSED) {
      streams += stream == null ? 0 : 1;
      senders.put(sender.key, sender);
      remembered.add(sender);
    }
    if (refusal != null) {
      onRefusal.accept("Ignoring the frames of " + peer + ": " + refusal);
    }
    return sender;
  }

  private void forget(int index, String reason) {
    Sender sender = remembered.remove(index);
    senders.remove(sender.key);
    if (sender.stream != null) {
      streams--;
      buffer.close(sender.stream, reason);
    }
  }

  /** The first half is undefined before an IPv4 header, so only the header's checksum can tell. */
  private static boolean isIpv4(MemorySegment memory, long grh) {
    if (memory.get(JAVA_BYTE, grh + IPV4_HEADER) != IPV4_WITHOUT_OPTIONS
        || memory.get(JAVA_BYTE, grh + IPV4_PROTOCOL) != UDP) {
      return false;
    }
    if ((memory.get(JAVA_BYTE, grh) & 0xf0) != 0x60) {
      return true;
    }
    int sum = 0;
    for (int at = IPV4_HEADER; at < QueuePlan.GRH_BYTES; at++) {
      sum += Byte.toUnsignedInt(memory.get(JAVA_BYTE, grh + at)) << (at % 2 == 0 ? 8 : 0);
    }
    return sum % 0xffff == 0;
  }
}
