package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Transport;
import io.rdmaconnect.transport.linux.Memlock;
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

  /** A ring's or table's receiver sends only control messages, and most are short. */
  private static final int RECEIVER_INLINE_BYTES = 64;

  /** About how much the link locks with this many peers, the adapter's own queues included. */
  public long lockedBytes(int peers) {
    return new LockedMemory(this, Memlock.pageBytes()).bytes(peers);
  }

  /** The least memory that one peer locks, on any device. */
  public long bufferBytes() {
    if (settings.protocol() == Protocol.SEND && direction == Direction.OUTBOUND) {
      return sendPoolBytes();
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
      unasked = RECEIVER_INLINE_BYTES;
    }
    return asked().inlineBytes().orElse(unasked);
  }

  public int sendReserve() {
    return settings.protocol() == Protocol.SEND ? 0 : KEPT_FOR_CONTROL + 2;
  }

  long sendPoolBytes() {
    return asked().sendRequests() * ReceivePool.stride(frameBytes());
  }

  long receivePoolBytes() {
    return receiveBuffers() * ReceivePool.stride(receiveBytes());
  }

  private boolean readsFrames() {
    return settings.protocol() == Protocol.SEND && direction == Direction.INBOUND;
  }
}
