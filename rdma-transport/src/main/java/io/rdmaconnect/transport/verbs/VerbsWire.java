package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.Region;
import io.rdmaconnect.transport.spi.Wire;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.queue.CompletionQueue;
import io.rdmaconnect.transport.verbs.queue.Health;
import io.rdmaconnect.transport.verbs.queue.QueuePlan;
import io.rdmaconnect.transport.verbs.queue.ReceivePool;
import io.rdmaconnect.transport.verbs.queue.RegisteredMemory;
import io.rdmaconnect.transport.verbs.queue.SendQueue;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A wire on an RC queue pair: control messages are SENDs, and announced writes are WRITE_WITH_IMM.
 * Both use up a receive, so {@link Wire#CONTROL_SLOTS} of the receives are not offered for writes.
 */
final class VerbsWire implements Wire {
  private final VerbsConnection connection;
  private final SendQueue sends;
  private final ReceivePool receives;
  private final CompletionQueue completions;
  private final Health health;
  private final RegisteredMemory outgoing;
  private final Resources largeBuffers;
  private final byte[] incoming = new byte[CONTROL_BYTES];

  /** The receiver's region, or the sender's local copy of it. */
  private @Nullable RegisteredMemory region;

  private @Nullable RegisteredMemory fragments;
  private @Nullable Region readRegion;
  private long remoteAddress;
  private int remoteKey;
  private long messagesSent;
  private long awaitedRequest;
  private boolean maySpeak;

  VerbsWire(VerbsConnection connection, QueuePlan plan, boolean dialled) {
    this.connection = connection;
    sends = connection.sends;
    receives = connection.receives;
    completions = connection.receiveCompletions;
    health = connection.health;
    // The side that dialled sends first: until then its queue pair may not be ready.
    maySpeak = dialled;
    outgoing = connection.register((long) CONTROL_SLOTS * CONTROL_BYTES, 0, "control messages");
    largeBuffers = connection.memory.own(new Resources());
    if (plan.direction() == Direction.INBOUND) {
      region =
          connection.register(
              plan.settings().windowBytes(),
              Ibv.IBV_ACCESS_LOCAL_WRITE | Ibv.IBV_ACCESS_REMOTE_WRITE,
              "a peer's ring or table");
    }
  }

  @Override
  public int poll(Events events) {
    int count = completions.poll(Integer.MAX_VALUE);
    if (count < 0) {
      health.failQueue();
    }
    int delivered = 0;
    while (delivered < count && completions.status(delivered) == Ibv.IBV_WC_SUCCESS) {
      maySpeak = true;
      deliver(delivered++, events);
    }
    if (delivered < count) {
      health.failCompletion(completions.status(delivered));
    }
    receives.repostIfLow(health);
    int work = delivered + sends.reap();
    if (work == 0) {
      health.throwIfBroken();
    }
    return work;
  }

  @Override
  public boolean canSend() {
    return maySpeak && sends.room() > 1;
  }

  @Override
  public void send(byte[] message, int length, boolean last) {
    if (last && (!maySpeak || health.isBroken())) {
      return;
    }
    // The message may return credit, so post the receives that it promises first.
    receives.repost(health);
    // There is credit for this message, so the peer has read the one that was in its slot.
    long slot = messagesSent++ % CONTROL_SLOTS * CONTROL_BYTES;
    MemorySegment.copy(message, 0, outgoing.memory(), ValueLayout.JAVA_BYTE, slot, length);
    sends.send(outgoing, slot, length);
    sends.post(last);
  }

  @Override
  public Region region() {
    return Objects.requireNonNull(region).asRegion();
  }

  @Override
  public int writeSlots() {
    return receives.count() - CONTROL_SLOTS;
  }

  @Override
  public MemorySegment attach(long address, int key, int bytes) {
    remoteAddress = address;
    remoteKey = key;
    region = connection.register(bytes, 0, "the image of the receiver's ring or table");
    return region.memory();
  }

  @Override
  public int writeRoom() {
    return Math.max(0, sends.room() - QueuePlan.KEPT_FOR_CONTROL);
  }

  @Override
  public void write(int offset, int length) {
    sends.write(Objects.requireNonNull(region), offset, length, remoteAddress + offset, remoteKey);
  }

  @Override
  public void writeAndAnnounce(int offset, int length, int announced) {
    sends.writeWithImmediate(
        Objects.requireNonNull(region),
        offset,
        length,
        remoteAddress + offset,
        remoteKey,
        announced);
  }

  @Override
  public void flush(boolean confirm) {
    sends.post(confirm);
    if (confirm) {
      awaitedRequest = sends.added();
    }
  }

  @Override
  public boolean hasLanded() {
    return sends.completed() >= awaitedRequest;
  }

  @Override
  public Region readRegion() {
    if (readRegion == null) {
      readRegion = registerLarge(READ_REGION_FRAGMENTS, Ibv.IBV_ACCESS_REMOTE_READ).asRegion();
    }
    return readRegion;
  }

  @Override
  public boolean startRead(long address, int key, int length) {
    if (writeRoom() == 0) {
      return false;
    }
    if (fragments == null) {
      fragments = registerLarge(1, Ibv.IBV_ACCESS_LOCAL_WRITE);
    }
    sends.read(fragments, length, address, key);
    flush(true);
    return true;
  }

  @Override
  public @Nullable MemorySegment readResult() {
    return hasLanded() ? Objects.requireNonNull(fragments).memory() : null;
  }

  @Override
  public void releaseLargeBuffers() {
    fragments = null;
    readRegion = null;
    largeBuffers.close();
  }

  @Override
  public String defaultName() {
    return connection.peerHost();
  }

  @Override
  public String peer() {
    return connection.peer();
  }

  private void deliver(int completion, Events events) {
    long buffer = completions.requestId(completion);
    if (completions.opcode(completion) == Ibv.IBV_WC_RECV_RDMA_WITH_IMM) {
      receives.release(buffer);
      events.onWritten(Integer.toUnsignedLong(completions.immediate(completion)));
      return;
    }
    int length = completions.length(completion);
    MemorySegment.copy(
        receives.memory(), ValueLayout.JAVA_BYTE, receives.offset(buffer), incoming, 0, length);
    receives.release(buffer);
    events.onControl(incoming, length);
  }

  private RegisteredMemory registerLarge(int count, int access) {
    return RegisteredMemory.register(
        largeBuffers,
        connection.protectionDomain,
        (long) count * FRAGMENT_BYTES,
        access,
        "the fragments of large records");
  }
}
