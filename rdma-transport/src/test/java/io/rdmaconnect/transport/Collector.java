package io.rdmaconnect.transport;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A receiver's user that keeps all it is given, and resumes each run where it stood. */
public final class Collector implements InboundHandler {
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  @SuppressWarnings("ArrayRecordComponent")
  public record Got(
      InboundStream stream,
      long position,
      long timestampNanos,
      byte[] key,
      byte[] value,
      List<Header> headers,
      String origin) {}

  public final List<Got> records = new ArrayList<>();
  public final List<InboundStream> streams = new ArrayList<>();
  public final List<String> rejections = new ArrayList<>();
  public final List<String> endings = new ArrayList<>();
  public List<PartitionPosition> partitions = List.of();
  public boolean acknowledges = true;
  public long dropped;

  /** How many records had come when the table was ready. */
  public int readyAt = -1;

  private final Map<Long, Long> nextByRun = new HashMap<>();

  public void pollUntil(Inbound inbound, BooleanSupplier done) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!done.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("Gave up at " + records.size() + " records: " + inbound.status());
      }
      inbound.poll(this, 1000, Duration.ofMillis(5));
    }
  }

  public void pollFor(Inbound inbound, int count) {
    pollUntil(inbound, () -> records.size() >= count);
  }

  @Override
  public void onConnect(InboundStream stream) {
    streams.add(stream);
    long next = nextByRun.getOrDefault(stream.run(), 0L);
    stream.resume(new Resume(next, partitions));
    taken(stream, next);
  }

  @Override
  public void onRecord(InboundStream stream, InboundRecord record) {
    records.add(
        new Got(
            stream,
            record.position(),
            record.timestampNanos(),
            record.key(),
            record.value(),
            record.headers(),
            record.topic() + "-" + record.partition() + "@" + record.offset()));
    taken(stream, record.position() + 1);
  }

  @Override
  public void onDropped(InboundStream stream, long count, long nextPosition) {
    dropped += count;
    taken(stream, nextPosition);
  }

  @Override
  public void onRejected(InboundStream stream, String reason) {
    rejections.add(reason);
  }

  @Override
  public void onReady(InboundStream stream) {
    readyAt = records.size();
  }

  @Override
  public void onDisconnect(InboundStream stream, String reason) {
    endings.add(reason);
  }

  private void taken(InboundStream stream, long next) {
    nextByRun.put(stream.run(), next);
    if (acknowledges) {
      stream.acknowledge(next);
    }
  }
}
