package io.rdmaconnect.transport.udp;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.spi.NanoClock;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Receives the datagrams of every sender to one port or group, and finds those that were lost. */
final class UdpInboundChannel implements InboundMessageChannel.Datagrams {
  /** The JDK cuts a datagram to the buffer without a sign, so the buffer fits the longest. */
  private static final int BUFFER_BYTES = 1 << 16;

  /** The kernel charges a waiting datagram for the memory around it too, which may be a page. */
  private static final int OVERHEAD_BYTES = 4096;

  /** Reading the drop count is slow. It is read this often, and sooner after a long backlog. */
  private static final long USUAL_CHECK_NANOS = 1_000_000_000;

  private static final long SOONEST_CHECK_NANOS = 10_000_000;

  private final UdpPort port;
  private final int batchSize;
  private final int socketBufferBytes;
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final MemorySegment memory = MemorySegment.ofBuffer(buffer);

  /** The current sender: its port, then its address. */
  private final ByteBuffer key = ByteBuffer.allocate(Short.BYTES + 16);

  private @Nullable InetSocketAddress sender;

  /** About what the kernel has charged for the datagrams since the socket was last empty. */
  private long backlogBytes;

  private boolean mayHaveOverflowed;
  private long checkedNanos;

  UdpInboundChannel(UdpPort port, int socketBufferBytes, int batchSize, NanoClock clock) {
    this.port = port;
    this.socketBufferBytes = socketBufferBytes;
    this.batchSize = batchSize;
    checkedNanos = clock.nanoTime() - SOONEST_CHECK_NANOS;
  }

  @Override
  public int poll(Events events, int most) {
    int limit = Math.min(most, batchSize);
    int count = 0;
    for (; count < limit && receive(); count++) {
      backlogBytes += buffer.position() + OVERHEAD_BYTES;
      events.onMessage(memory, 0, buffer.position());
    }
    if (count < limit) {
      // The kernel drops the newest, so a loss comes after the datagrams that were waiting.
      mayHaveOverflowed |= backlogBytes >= socketBufferBytes;
      backlogBytes = 0;
    }
    return count;
  }

  @Override
  public long takeLost(long nowNanos) {
    KernelDrops drops = port.drops;
    long wait = mayHaveOverflowed ? SOONEST_CHECK_NANOS : USUAL_CHECK_NANOS;
    // Within a backlog, wait for its end, unless it is longer than any that the socket can hold.
    boolean inBacklog = backlogBytes > 0 && backlogBytes < 16L * socketBufferBytes;
    if (drops == null || inBacklog || nowNanos - checkedNanos < wait) {
      return NOT_COUNTED;
    }
    mayHaveOverflowed = false;
    checkedNanos = nowNanos;
    return drops.take();
  }

  @Override
  public ByteBuffer sourceKey() {
    return key;
  }

  @Override
  public Source source() {
    InetAddress address = Objects.requireNonNull(sender).getAddress();
    return new Source(address.getHostAddress(), UdpPort.text(sender), address);
  }

  @SuppressWarnings("ReferenceEquality") // The JDK gives the same object while the sender stays.
  private boolean receive() {
    InetSocketAddress from;
    try {
      from = (InetSocketAddress) port.socket.receive(buffer.clear());
    } catch (IOException e) {
      throw LinkException.permanent(
          "Cannot receive on the UDP socket: " + e.getMessage() + ". Restart the link.", e);
    }
    if (from != null && from != sender) {
      sender = from;
      key.clear().putShort((short) from.getPort()).put(from.getAddress().getAddress()).flip();
    }
    return from != null;
  }
}
