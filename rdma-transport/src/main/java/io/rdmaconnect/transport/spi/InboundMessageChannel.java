package io.rdmaconnect.transport.spi;

import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What {@code send} receives from: whole messages of one peer, or datagrams of many. */
public sealed interface InboundMessageChannel extends Channel {
  /** Takes what has arrived. During each call, {@link #source} says who sent it. */
  interface Events {
    /** The bytes are valid only during the call. */
    void onMessage(MemorySegment memory, long offset, int length);

    /** A message arrived that could not be received. */
    void onRejected(String causeAndRemedy);
  }

  /**
   * A sender.
   *
   * @param name names its stream
   * @param peer describes it in messages
   * @param address the IP address that rdma.allowed.peers must allow, or null if the transport
   *     checked it when the peer dialled
   */
  record Source(String name, String peer, @Nullable InetAddress address) {}

  /**
   * Delivers up to {@code most} messages. Those that are not polled hold a connected sender back.
   *
   * @return how much work it did
   * @throws io.rdmaconnect.transport.LinkException if the channel is broken, but only once a
   *     connection's last messages have been delivered
   */
  int poll(Events events, int most);

  /** The connected peer, or the sender of the datagram being delivered. It may allocate. */
  Source source();

  /** A connection to one peer. */
  non-sealed interface Connected extends InboundMessageChannel {
    /**
     * Asks the peer's host for a sign of life, which {@link #poll} collects.
     *
     * @return false if the peer never finished connecting, or has not answered the last probe
     */
    boolean probe();
  }

  /** A port to which any number of peers send. */
  non-sealed interface Datagrams extends InboundMessageChannel {
    long NOT_COUNTED = -1;

    /** Bytes that tell the current datagram's sender from all others. The buffer is reused. */
    ByteBuffer sourceKey();

    /**
     * How many datagrams this host has dropped before they could be polled, since the last count.
     * Ask after each poll: the channel decides when to count, and else gives {@link #NOT_COUNTED}.
     */
    default long takeLost(long nowNanos) {
      return NOT_COUNTED;
    }
  }
}
