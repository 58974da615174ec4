package io.rdmaconnect.transport.protocol;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.spi.Region;
import io.rdmaconnect.transport.spi.Wire;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * One end of a wire that is as strict as an adapter. Nothing moves until {@link #deliverOne}, a
 * write reads its source only then, and a message that finds no receive is a failure of the test.
 */
public final class SimulatedWire implements Wire {
  private static final int SEND_QUEUE_DEPTH = 6;
  private static final MemorySegment READ_REGION =
      MemorySegment.ofArray(new byte[READ_REGION_FRAGMENTS * FRAGMENT_BYTES]);

  /** Changes each control message and each write on its way. */
  public UnaryOperator<byte[]> tampering = UnaryOperator.identity();

  private final Queue<Runnable> inFlight = new ArrayDeque<>();
  private final Queue<Consumer<Events>> arrived = new ArrayDeque<>();
  private final int writeSlots;
  private final MemorySegment memory;
  private SimulatedWire peer;
  private MemorySegment fragment;
  private int unpolledMessages;
  private int unpolledWrites;
  private boolean broken;

  /** A sender's end, with the receiver's as its {@link #other}. */
  public SimulatedWire(int regionBytes, int writeSlots) {
    this(regionBytes, writeSlots, null);
    peer = new SimulatedWire(regionBytes, writeSlots, this);
  }

  private SimulatedWire(int regionBytes, int writeSlots, SimulatedWire peer) {
    this.memory = MemorySegment.ofArray(new byte[regionBytes]);
    this.writeSlots = writeSlots;
    this.peer = peer;
  }

  public SimulatedWire other() {
    return peer;
  }

  public boolean deliverOne() {
    if (inFlight.isEmpty() || broken || peer.broken) {
      return false;
    }
    inFlight.remove().run();
    return true;
  }

  public void deliverAll() {
    while (deliverOne()) {}
  }

  /** Breaks this end. The other is not told. */
  public void cut() {
    broken = true;
  }

  @Override
  public int poll(Events events) {
    int work = 0;
    for (; !arrived.isEmpty(); work++) {
      arrived.remove().accept(events);
    }
    unpolledMessages = 0;
    unpolledWrites = 0;
    if (work == 0 && broken) {
      throw LinkException.passing("The wire is cut.");
    }
    return work;
  }

  @Override
  public void send(byte[] message, int length, boolean last) {
    byte[] copy = Arrays.copyOf(tampering.apply(Arrays.copyOf(message, length)), CONTROL_BYTES);
    inFlight.add(
        () -> {
          require(++peer.unpolledMessages <= CONTROL_SLOTS, "a control message found no receive");
          peer.arrived.add(events -> events.onControl(copy, length));
        });
  }

  @Override
  public void write(int offset, int length) {
    require(writeRoom() > 0, "the send queue overflowed");
    inFlight.add(() -> place(offset, length));
  }

  @Override
  public void writeAndAnnounce(int offset, int length, int announced) {
    require(writeRoom() > 0, "the send queue overflowed");
    inFlight.add(
        () -> {
          place(offset, length);
          require(++peer.unpolledWrites <= writeSlots, "a write found no receive");
          peer.arrived.add(events -> events.onWritten(announced));
        });
  }

  @Override
  public boolean startRead(long address, int key, int length) {
    if (address < 0 || address > READ_REGION.byteSize() - length) {
      throw LinkException.passing("Remote access error.");
    }
    fragment = null;
    inFlight.add(
        () ->
            fragment =
                MemorySegment.ofArray(READ_REGION.asSlice(address, length).toArray(JAVA_BYTE)));
    return true;
  }

  @Override
  public MemorySegment attach(long address, int key, int bytes) {
    if (bytes != memory.byteSize()) {
      throw LinkException.passing("Remote access error.");
    }
    return memory;
  }

  @Override
  public MemorySegment readResult() {
    return fragment;
  }

  @Override
  public int writeRoom() {
    return Math.max(0, SEND_QUEUE_DEPTH - inFlight.size());
  }

  @Override
  public boolean hasLanded() {
    return inFlight.isEmpty();
  }

  @Override
  public Region region() {
    return new Region(memory, 0, 0);
  }

  @Override
  public Region readRegion() {
    return new Region(READ_REGION, 0, 0);
  }

  @Override
  public int writeSlots() {
    return writeSlots;
  }

  @Override
  public boolean canSend() {
    return true;
  }

  @Override
  public void flush(boolean confirm) {}

  @Override
  public void releaseLargeBuffers() {}

  @Override
  public String peer() {
    return "simulated";
  }

  @Override
  public String defaultName() {
    return "simulated";
  }

  private void place(int offset, int length) {
    byte[] bytes = tampering.apply(memory.asSlice(offset, length).toArray(JAVA_BYTE));
    MemorySegment.copy(bytes, 0, peer.memory, JAVA_BYTE, offset, length);
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new AssertionError(otherwise);
    }
  }
}
