package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.StreamCounters;
import java.util.concurrent.atomic.AtomicLong;

/** One stream name's counts. The user's thread writes {@code taken}, the link's the rest. */
@SuppressWarnings("NonAtomicVolatileUpdate") // Each field has one writer.
final class Counts implements StreamCounters {
  private final String name;
  private final AtomicLong queued = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private volatile long dropped;
  private volatile long rejected;
  private final AtomicLong taken = new AtomicLong();
  private volatile long connections;
  private volatile int open;

  Counts(String name) {
    this.name = name;
  }

  void addQueued(long records, long valueBytes) {
    add(queued, records);
    add(bytes, valueBytes);
  }

  void addDropped(long records, long valueBytes) {
    dropped += records;
    add(bytes, valueBytes);
  }

  void addRejected() {
    rejected++;
  }

  void addTaken(long records) {
    add(taken, records);
  }

  void opened() {
    connections++;
    open++;
  }

  void closed() {
    open--;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long received() {
    return queued.get() + dropped + rejected;
  }

  @Override
  public long bytes() {
    return bytes.get();
  }

  @Override
  public long dropped() {
    return dropped;
  }

  @Override
  public long rejected() {
    return rejected;
  }

  @Override
  public long buffered() {
    long takenFirst = taken.get();
    return queued.get() - takenFirst;
  }

  @Override
  public long taken() {
    return taken.get();
  }

  @Override
  public long connections() {
    return connections;
  }

  @Override
  public int open() {
    return open;
  }

  /** These grow with each frame, and a volatile write would make the processor wait each time. */
  private static void add(AtomicLong count, long amount) {
    count.setRelease(count.getPlain() + amount);
  }
}
