package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.StreamCounters;

/** One stream name's counts. The user's thread writes {@code taken}, and the link's all others. */
@SuppressWarnings("NonAtomicVolatileUpdate") // Each field has one writer.
final class Counts implements StreamCounters {
  private final String name;
  private volatile long queued;
  private volatile long bytes;
  private volatile long dropped;
  private volatile long rejected;
  private volatile long taken;
  private volatile long connections;
  private volatile int open;

  Counts(String name) {
    this.name = name;
  }

  void addQueued(long records, long valueBytes) {
    queued += records;
    bytes += valueBytes;
  }

  void addDropped(long records, long valueBytes) {
    dropped += records;
    bytes += valueBytes;
  }

  void addRejected() {
    rejected++;
  }

  void addTaken(long records) {
    taken += records;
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
    return queued + dropped + rejected;
  }

  @Override
  public long bytes() {
    return bytes;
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
    long takenFirst = taken;
    return queued - takenFirst;
  }

  @Override
  public long taken() {
    return taken;
  }

  @Override
  public long connections() {
    return connections;
  }

  @Override
  public int open() {
    return open;
  }
}
