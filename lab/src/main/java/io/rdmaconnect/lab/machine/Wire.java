package io.rdmaconnect.lab.machine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The Ethernet between two guests. QEMU gives it each frame as a datagram on loopback, and it
 * passes the frame on, late or not at all. Its faults hold in both directions. Any thread may set
 * them.
 */
public final class Wire {
  private static final int ETHERNET_HEADER_BYTES = 14;
  private static final int ETHER_TYPE = 12;
  private static final int IP_PROTOCOL = 23;
  private static final int UDP_DESTINATION = 36;
  private static final short IPV4 = 0x0800;
  private static final byte UDP = 17;
  private static final short ROCE_PORT = 4791;

  private final WireEnd one;
  private final WireEnd other;
  private final DatagramChannel socket;
  private final Thread relay = Thread.ofPlatform().name("lab-wire").daemon().unstarted(this::relay);
  // One queue, so that frames keep their order when the delay changes.
  private final ExecutorService deliveries =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("lab-wire-delivery").daemon().factory());
  private final Random chance = new Random(1);
  private final AtomicBoolean losesNext = new AtomicBoolean();
  private final AtomicLong carried = new AtomicLong();
  private final AtomicLong lost = new AtomicLong();
  private volatile double loss;
  private volatile Duration delay = Duration.ZERO;

  Wire(WireEnd one, WireEnd other) {
    this.one = one;
    this.other = other;
    try {
      socket = DatagramChannel.open();
      socket.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    relay.start();
  }

  /** Loses this share of the frames, from 0 to 1. */
  public void lose(double share) {
    loss = share;
  }

  /** Loses the next RDMA packet, whichever way it goes. */
  public void loseNextPacket() {
    losesNext.set(true);
  }

  public void delay(Duration eachWay) {
    delay = eachWay;
  }

  /** Loses every frame. Both ends keep their carrier, as when a switch between them fails. */
  public void cut() {
    lose(1);
  }

  /** Ends the loss and the delay. */
  public void mend() {
    lose(0);
    delay(Duration.ZERO);
  }

  /** How many RDMA packets it has passed on. */
  public long carriedPackets() {
    return carried.get();
  }

  /** How many RDMA packets it has lost, with those too long for their receiver's MTU. */
  public long lostPackets() {
    return lost.get();
  }

  int port() {
    return socket.socket().getLocalPort();
  }

  void close() {
    try {
      socket.close();
      relay.join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      deliveries.shutdownNow();
    }
  }

  private void relay() {
    ByteBuffer frame = ByteBuffer.allocate(1 << 16);
    try {
      while (true) {
        SocketAddress from = socket.receive(frame.clear());
        pass(frame.flip(), one.frameAddress().equals(from) ? other : one);
      }
    } catch (ClosedChannelException closed) {
      // That is how the relay ends.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void pass(ByteBuffer frame, WireEnd to) {
    boolean isRdma = isRdma(frame);
    // An adapter drops a frame over its MTU, but QEMU's would take it.
    boolean isLost =
        frame.limit() > to.mtu() + ETHERNET_HEADER_BYTES
            || chance.nextDouble() < loss
            || (isRdma && losesNext.getAndSet(false));
    if (isRdma) {
      (isLost ? lost : carried).incrementAndGet();
    }
    if (!isLost) {
      ByteBuffer copy = ByteBuffer.allocate(frame.limit()).put(frame).flip();
      long dueNanos = System.nanoTime() + delay.toNanos();
      var _ =
          deliveries.submit(
              () -> {
                TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
                return socket.send(copy, to.frameAddress());
              });
    }
  }

  private static boolean isRdma(ByteBuffer frame) {
    return frame.limit() >= UDP_DESTINATION + Short.BYTES
        && frame.getShort(ETHER_TYPE) == IPV4
        && frame.get(IP_PROTOCOL) == UDP
        && frame.getShort(UDP_DESTINATION) == ROCE_PORT;
  }
}
