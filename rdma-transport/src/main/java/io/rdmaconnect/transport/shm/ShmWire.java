package io.rdmaconnect.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.linux.Syscalls;
import io.rdmaconnect.transport.spi.Connection;
import io.rdmaconnect.transport.spi.Region;
import io.rdmaconnect.transport.spi.Wire;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A wire in shared memory. A write is a plain copy and then a counter's store. The socket only
 * wakes a peer that sleeps, and shows when it has died.
 */
final class ShmWire implements Wire, Connection {
  private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
  private static final VarHandle BYTE = JAVA_BYTE.varHandle();
  private static final int DOORBELL_BYTES = 64;
  private static final int CACHE_LINE_BYTES = 64;
  private static final int WATCHED_BYTES = 3 * CACHE_LINE_BYTES;

  private final Resources resources;
  private final MemorySegment memory;
  private final int socket;
  private final String path;
  private final boolean receives;
  private final Side ours;
  private final Side theirs;
  private final Poller.Watch watch;
  private final long doorbell;
  private final byte[] incoming = new byte[CONTROL_BYTES];
  private final Region readRegion;
  private final long regionMask;
  private long messagesSent;
  private long messagesTaken;
  private long written;
  private @Nullable MemorySegment fragment;
  private boolean peerGone;

  /** Where one side keeps what it writes. */
  private record Side(long messages, long asleep, long mailbox) {
    static final Side SENDER =
        new Side(SharedFile.SENDER_MESSAGES, SharedFile.SENDER_ASLEEP, SharedFile.SENDER_MAILBOX);
    static final Side RECEIVER =
        new Side(
            SharedFile.RECEIVER_MESSAGES, SharedFile.RECEIVER_ASLEEP, SharedFile.RECEIVER_MAILBOX);

    long slot(long message) {
      return mailbox + message % CONTROL_SLOTS * CONTROL_BYTES;
    }
  }

  /** Takes over the resources, which hold the socket and the memory. */
  ShmWire(
      Resources resources,
      MemorySegment memory,
      UnixSocket socket,
      String path,
      Direction direction,
      Poller poller) {
    this.resources = resources;
    this.memory = memory;
    regionMask = Long.highestOneBit(memory.byteSize() - SharedFile.REGION) - 1;
    this.socket = socket.descriptor;
    this.path = path;
    receives = direction == Direction.INBOUND;
    ours = receives ? Side.RECEIVER : Side.SENDER;
    theirs = receives ? Side.SENDER : Side.RECEIVER;
    doorbell = resources.arena().allocate(DOORBELL_BYTES).address();
    readRegion =
        new Region(
            memory.asSlice(SharedFile.READ_REGION, SharedFile.READ_REGION_BYTES),
            SharedFile.READ_REGION,
            0);
    watch = resources.own(poller.watch(this.socket, this::onSocketReadable));
  }

  @Override
  public String peer() {
    return path;
  }

  @Override
  public String defaultName() {
    return "local";
  }

  @Override
  public int poll(Events events) {
    // Messages are counted first, so that all written before one of them is delivered before it.
    long messages = waitingMessages();
    int work = receives ? pollWritten(events) : 0;
    // And counted again, so that no record is seen before a description that was sent before it.
    for (long more;
        receives
            && messages >= 0
            && messages <= CONTROL_SLOTS
            && (more = waitingMessages()) > messages; ) {
      messages = more;
      work += pollWritten(events);
    }
    if (messages < 0 || messages > CONTROL_SLOTS) {
      throw Wire.violation("more control messages than its mailbox holds");
    }
    for (; messages > 0; messages--, work++) {
      MemorySegment.copy(
          memory, JAVA_BYTE, theirs.slot(messagesTaken++), incoming, 0, CONTROL_BYTES);
      events.onControl(incoming, CONTROL_BYTES);
    }
    if (work == 0 && peerGone) {
      throw LinkException.passing("The peer has gone without closing the link. Start it again.");
    }
    return work;
  }

  private long waitingMessages() {
    return (long) LONG.getVolatile(memory, theirs.messages()) - messagesTaken;
  }

  @Override
  public boolean canSend() {
    return true;
  }

  @Override
  public void send(byte[] message, int length, boolean last) {
    MemorySegment.copy(message, 0, memory, JAVA_BYTE, ours.slot(messagesSent++), length);
    publish(ours.messages(), messagesSent);
  }

  @Override
  public Region region() {
    return new Region(memory.asSlice(SharedFile.REGION), SharedFile.REGION, 0);
  }

  @Override
  public int writeSlots() {
    return 0;
  }

  @Override
  public MemorySegment attach(long address, int key, int bytes) {
    if (address != SharedFile.REGION || bytes > memory.byteSize() - address) {
      throw Wire.violation("a region outside its shared memory");
    }
    return memory.asSlice(address, bytes);
  }

  @Override
  public int writeRoom() {
    return Integer.MAX_VALUE;
  }

  @Override
  public void write(int offset, int length) {
    // The sender's copy is the peer's own memory, so the bytes are already there.
  }

  @Override
  public void writeAndAnnounce(int offset, int length, int announced) {
    written += announced;
    publish(SharedFile.WRITTEN, written);
  }

  @Override
  public void flush(boolean confirm) {
    VarHandle.releaseFence();
  }

  @Override
  public boolean hasLanded() {
    return true;
  }

  @Override
  public Region readRegion() {
    return readRegion;
  }

  @Override
  public boolean startRead(long address, int key, int length) {
    if (address < SharedFile.READ_REGION || address > SharedFile.REGION - length) {
      throw Wire.violation("a fragment outside the read region");
    }
    fragment = memory.asSlice(address, length);
    return true;
  }

  @Override
  public @Nullable MemorySegment readResult() {
    return fragment;
  }

  @Override
  public void releaseLargeBuffers() {
    // The read region is a fixed part of the file, and none of it is locked.
  }

  @Override
  public void arm() {
    LONG.setVolatile(memory, ours.asleep(), 1L);
  }

  @Override
  public void disarm() {
    LONG.setRelease(memory, ours.asleep(), 0L);
  }

  @Override
  public boolean isDrained() {
    return true;
  }

  @Override
  public void close() {
    resources.close();
  }

  private int pollWritten(Events events) {
    long bytes = (long) LONG.getVolatile(memory, (long) SharedFile.WRITTEN) - written;
    if (bytes == 0) {
      prefetchNextRecord();
      return 0;
    }
    written += bytes;
    events.onWritten(bytes);
    return 1;
  }

  /**
   * Prefetches the place of the next record. Its cache lines then arrive from the sender's core
   * together with the counter, and not one round trip later.
   */
  private void prefetchNextRecord() {
    for (int ahead = 0; ahead < WATCHED_BYTES; ahead += CACHE_LINE_BYTES) {
      var _ = (byte) BYTE.getOpaque(memory, SharedFile.REGION + ((written + ahead) & regionMask));
    }
  }

  /** Volatile on both sides, so that either the peer sees the store or this side sees it asleep. */
  private void publish(long counter, long value) {
    LONG.setVolatile(memory, counter, value);
    if ((long) LONG.getVolatile(memory, theirs.asleep()) != 0
        && (long) LONG.getAndSet(memory, theirs.asleep(), 0L) != 0) {
      Syscalls.send(socket, doorbell, 1);
    }
  }

  private void onSocketReadable() {
    if (Syscalls.read(socket, doorbell, DOORBELL_BYTES) <= 0) {
      peerGone = true;
      watch.close();
    }
  }
}
