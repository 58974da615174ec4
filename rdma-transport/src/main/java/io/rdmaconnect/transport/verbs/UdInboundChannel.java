package io.rdmaconnect.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Sockaddr;
import io.rdmaconnect.transport.verbs.queue.CompletionQueue;
import io.rdmaconnect.transport.verbs.queue.Health;
import io.rdmaconnect.transport.verbs.queue.QueuePlan;
import io.rdmaconnect.transport.verbs.queue.ReceivePool;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Receives the datagrams of every sender to one UD queue pair or multicast group. The adapter puts
 * 40 bytes before each, which hold the sender's address in one of two layouts:
 *
 * <pre>
 *               0       8          20  24         32       36       40
 * GRH or IPv6   | ...   | source GID   | destination GID            | message
 * RoCE v2 IPv4  | undefined        | IPv4 header  | source | dest.  | message
 * </pre>
 */
final class UdInboundChannel implements InboundMessageChannel.Datagrams {
  private static final int SOURCE_GID = 8;
  private static final int IPV4_HEADER = 20;
  private static final int IPV4_PROTOCOL = 29;
  private static final int IPV4_SOURCE = 32;
  private static final byte IPV4_WITHOUT_OPTIONS = 0x45;
  private static final byte UDP = 17;
  private static final int ADDRESS_BYTES = 16;

  private final CompletionQueue completions;
  private final ReceivePool receives;
  private final Health health;
  private final boolean ethernet;

  /** The current sender: its address (or LID) as an IPv6 address, then its queue pair number. */
  private final ByteBuffer key = ByteBuffer.allocate(ADDRESS_BYTES + Integer.BYTES);

  private boolean hasGrh;

  // The raw words from which the key was last made.
  private long lastHigh;
  private long lastLow;
  private long lastRest;
  private long lastQueuePair = -1;

  UdInboundChannel(VerbsConnection connection) {
    completions = connection.receiveCompletions;
    receives = connection.receives;
    health = connection.health;
    ethernet = connection.port.ethernet();
  }

  @Override
  public int poll(Events events, int most) {
    int count = completions.poll(most);
    if (count < 0) {
      health.failQueue();
    }
    for (int i = 0; i < count; i++) {
      long index = completions.requestId(i);
      if (completions.status(i) == Ibv.IBV_WC_SUCCESS) {
        deliver(i, receives.offset(index), events);
      } else {
        health.failCompletion(completions.status(i));
      }
      receives.release(index);
    }
    health.throwIfBroken();
    receives.repostIfLow(health);
    return count;
  }

  @Override
  public ByteBuffer sourceKey() {
    return key;
  }

  @Override
  public Source source() {
    InetAddress address = Sockaddr.address(Arrays.copyOf(key.array(), ADDRESS_BYTES));
    String name =
        hasGrh ? address.getHostAddress() : "lid-" + key.getInt(ADDRESS_BYTES - Integer.BYTES);
    String peer = name + " (queue pair " + key.getInt(ADDRESS_BYTES) + ")";
    // An InfiniBand datagram has no IP address. The listener checked it when the sender dialled.
    return new Source(name, peer, ethernet ? address : null);
  }

  private void deliver(int completion, long grh, Events events) {
    noteSender(completion, receives.memory(), grh);
    int length = completions.length(completion) - QueuePlan.GRH_BYTES;
    if (length < 0) {
      events.onRejected("A datagram is shorter than its own header. Check the adapter's driver.");
    } else {
      events.onMessage(receives.memory(), grh + QueuePlan.GRH_BYTES, length);
    }
  }

  private void noteSender(int completion, MemorySegment memory, long grh) {
    // These words cover the source in both layouts. While they stay the same, so does the key.
    long high = memory.get(ValueLayout.JAVA_LONG_UNALIGNED, grh + SOURCE_GID);
    long low = memory.get(ValueLayout.JAVA_LONG_UNALIGNED, grh + SOURCE_GID + Long.BYTES);
    long rest = memory.get(ValueLayout.JAVA_LONG_UNALIGNED, grh + IPV4_SOURCE);
    int lid = completions.sourceLid(completion);
    long queuePair = (long) lid << Integer.SIZE | completions.sourceQueuePair(completion);
    if (high == lastHigh && low == lastLow && rest == lastRest && queuePair == lastQueuePair) {
      return;
    }
    lastHigh = high;
    lastLow = low;
    lastRest = rest;
    lastQueuePair = queuePair;
    hasGrh = completions.hasGrh(completion);
    Arrays.fill(key.array(), (byte) 0);
    if (!hasGrh) {
      key.putInt(ADDRESS_BYTES - Integer.BYTES, lid);
    } else if (ethernet && isIpv4(memory, grh)) {
      key.putShort(10, (short) -1); // As an IPv4-mapped address.
      MemorySegment.copy(memory, JAVA_BYTE, grh + IPV4_SOURCE, key.array(), 12, 4);
    } else {
      MemorySegment.copy(memory, JAVA_BYTE, grh + SOURCE_GID, key.array(), 0, ADDRESS_BYTES);
    }
    key.putInt(ADDRESS_BYTES, (int) queuePair);
  }

  /** The undefined bytes before an IPv4 header may look like IPv6. Then its checksum decides. */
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
