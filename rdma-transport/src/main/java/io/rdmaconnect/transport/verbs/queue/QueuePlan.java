package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Transport;
import io.rdmaconnect.transport.spi.Wire;

/** The sizes of the queues and buffers that each of a link's connections needs. */
public record QueuePlan(LinkSettings settings, Direction direction) {
  /** The header that an adapter puts before each UD message. */
  public static final int GRH_BYTES = 40;

  /** Places in the send queue that a wire keeps free for control messages. */
  public static final int KEPT_FOR_CONTROL = 4;

  private static final int LARGEST_MTU = 4096;

  /** No query gives a device's inline limit, so the search for it starts here. */
  private static final int HOPED_INLINE_BYTES = 1024;

  // What a ConnectX locks for one place in a queue.
  private static final int QUEUE_ENTRY_BYTES = 64;
  private static final int SEND_ENTRY_BYTES = 256;

  private static final int PAGE_BYTES = 4096;

  /** About how much the link locks with this many peers, the adapter's own queues included. */
  public long lockedBytes(int peers) {
    int connections = direction == Direction.OUTBOUND || isDatagram() ? 1 : peers;
    long queues =
        queueBytes(asked().sendRequests(), Math.max(SEND_ENTRY_BYTES, inlineBytes()))
            + queueBytes(
                Math.max(asked().sendCompletions(), asked().sendRequests()) + 1, QUEUE_ENTRY_BYTES)
            + queueBytes(
                Math.max(asked().receiveCompletions(), asked().receiveRequests()) + 1,
                QUEUE_ENTRY_BYTES);
    long perPeer = bufferBytes() - (sharesReceives() ? receivePoolBytes() : 0);
    if (direction == Direction.OUTBOUND) {
      // A sender keeps a copy of the receiver's ring or table. Assume that it has the default size.
      perPeer += settings.windowBytes();
    }
    return (sharesReceives() ? receivePoolBytes() : 0) + connections * (perPeer + queues);
  }

  /** The least memory that one peer locks, on any device. */
  public long bufferBytes() {
    if (settings.protocol() == Protocol.SEND && direction == Direction.OUTBOUND) {
      return asked().sendRequests() * ReceivePool.stride(frameBytes());
    }
    return receivePoolBytes() + (direction == Direction.INBOUND ? settings.windowBytes() : 0);
  }

  public LinkSettings.Queues asked() {
    return settings.queues();
  }

  public boolean isDatagram() {
    return settings.transport() == Transport.UD;
  }

  public boolean sharesReceives() {
    return readsFrames() && !isDatagram() && asked().sharedReceives();
  }

  public int receiveBuffers() {
    return settings.protocol() == Protocol.SEND && !readsFrames() ? 0 : asked().receiveRequests();
  }

  /** A UD buffer fits any datagram, since one that overflowed it would stop the queue pair. */
  public int receiveBytes() {
    if (settings.protocol() != Protocol.SEND) {
      return Wire.CONTROL_BYTES;
    }
    return isDatagram() ? GRH_BYTES + LARGEST_MTU : frameBytes();
  }

  public int frameBytes() {
    int most = settings.guards().maxRecordBytes();
    return isDatagram() ? Math.min(most, LARGEST_MTU) : most;
  }

  /** Inline data makes the send queue larger, so by default only a sender asks for much. */
  public int inlineBytes() {
    int unasked = direction == Direction.OUTBOUND ? HOPED_INLINE_BYTES : 0;
    if (direction == Direction.INBOUND && !readsFrames()) {
      unasked = QUEUE_ENTRY_BYTES;
    }
    return asked().inlineBytes().orElse(unasked);
  }

  public int sendReserve() {
    return settings.protocol() == Protocol.SEND ? 0 : KEPT_FOR_CONTROL + 2;
  }

  /** An adapter rounds a queue up to a power of two, and to a page. */
  private static long queueBytes(int entries, int entryBytes) {
    return Math.max(PAGE_BYTES, Long.highestOneBit(2L * entries * entryBytes - 1));
  }

  private boolean readsFrames() {
    return settings.protocol() == Protocol.SEND && direction == Direction.INBOUND;
  }

  private long receivePoolBytes() {
    return receiveBuffers() * ReceivePool.stride(receiveBytes());
  }
}
