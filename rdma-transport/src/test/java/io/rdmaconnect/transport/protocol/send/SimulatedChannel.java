package io.rdmaconnect.transport.protocol.send;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.spi.Connection;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.spi.OutboundMessageChannel;
import io.rdmaconnect.transport.spi.PeerLimit;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** One end of a connection on {@code send}. The test plays the peer and the adapter. */
public final class SimulatedChannel
    implements Connection, InboundMessageChannel.Connected, OutboundMessageChannel {
  static final int DEPTH = 8;

  /** What the peer has sent, and this end has not polled. */
  public final Deque<byte[]> arrived = new ArrayDeque<>();

  /** What this end has sent. */
  public final List<byte[]> sent = new ArrayList<>();

  public boolean established = true;
  public boolean answersProbes = true;
  public boolean closed;
  public int probes;
  long limitBytes = Long.MAX_VALUE;

  private final String name;
  private LinkException fault;
  private boolean refused;
  boolean mayHaveDied;
  private int confirmable;
  private int completed;
  private int collected;

  public SimulatedChannel(String name) {
    this.name = name;
  }

  /** Completes up to this many sends. As on an adapter, one that is unconfirmed stays in flight. */
  public void complete(int most) {
    completed = Math.min(confirmable, completed + most);
  }

  public void breakWith(LinkException why) {
    fault = why;
  }

  void refuseOldest() {
    refused = true;
    fault = LinkException.passing("Remote invalid request.");
  }

  @Override
  public int poll(Events events, int most) {
    int count = 0;
    for (; count < most && !arrived.isEmpty(); count++) {
      byte[] message = arrived.remove();
      events.onMessage(MemorySegment.ofArray(message), 0, message.length);
    }
    if (count == 0 && fault != null) {
      throw fault;
    }
    return count;
  }

  @Override
  public int poll() {
    int count = completed - collected;
    collected = completed;
    if (count == 0 && fault != null && !refused) {
      throw fault;
    }
    return count;
  }

  @Override
  public Source source() {
    return new Source(name, name, null);
  }

  @Override
  public boolean probe() {
    return probes++ == 0 || answersProbes;
  }

  @Override
  public boolean isEstablished() {
    return established;
  }

  @Override
  public PeerLimit limit() {
    return new PeerLimit(limitBytes, "the path's MTU", "Send less.");
  }

  @Override
  public int room() {
    return DEPTH - inFlight();
  }

  @Override
  public void send(byte[] array, int offset, int length) {
    if (room() == 0 || fault != null) {
      throw new AssertionError("A send to a queue that is full or broken");
    }
    sent.add(Arrays.copyOfRange(array, offset, offset + length));
    if (sent.size() - confirmable >= DEPTH / 2) {
      confirmable = sent.size();
    }
  }

  @Override
  public void flush(boolean confirm) {
    if (confirm) {
      confirmable = sent.size();
    }
  }

  @Override
  public int inFlight() {
    return sent.size() - collected;
  }

  @Override
  public boolean wasRefused() {
    return refused;
  }

  @Override
  public boolean mayHaveDied() {
    return mayHaveDied;
  }

  @Override
  public boolean isBroken() {
    return fault != null;
  }

  @Override
  public String peer() {
    return name;
  }

  @Override
  public void arm() {}

  @Override
  public void disarm() {}

  @Override
  public boolean isDrained() {
    return true;
  }

  @Override
  public void close() {
    closed = true;
  }
}
