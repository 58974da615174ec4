package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.PeerReport;
import io.rdmaconnect.transport.RecordRefusedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** A link whose peer the test plays. It never waits. */
final class FakeOutbound implements Outbound {
  static final int MAX_VALUE_BYTES = 4096;

  /** What the link holds: offered, and neither acknowledged nor discarded. */
  final List<Sent> held = new ArrayList<>();

  int capacity = Integer.MAX_VALUE;
  String failure;
  boolean closed;

  private PeerReport report;
  private long acknowledged;

  @SuppressWarnings("ArrayRecordComponent")
  record Sent(
      TopicPartition partition,
      long offset,
      byte[] key,
      byte[] value,
      long timestampNanos,
      List<Header> headers) {
    String header(String name) {
      return headers.stream()
          .filter(header -> header.name().equals(name))
          .map(header -> Fixtures.text(header.value()))
          .findFirst()
          .orElse(null);
    }
  }

  void acknowledge(int count) {
    held.subList(0, count).clear();
    acknowledged += count;
  }

  void report(PartitionPosition... positions) {
    report = new PeerReport(1, List.of(positions));
  }

  @Override
  public boolean offer(OutboundRecord record, Duration wait) {
    if (record.valueLength() > MAX_VALUE_BYTES) {
      throw new RecordRefusedException("The record is too large. Raise rdma.max.record.bytes.");
    }
    if (held.size() >= capacity) {
      return false;
    }
    int from = record.valueOffset();
    return held.add(
        new Sent(
            new TopicPartition(record.topic(), record.partition()),
            record.offset(),
            record.key(),
            record.valueLength() < 0
                ? null
                : Arrays.copyOfRange(record.valueArray(), from, from + record.valueLength()),
            record.timestampNanos(),
            List.copyOf(record.headers())));
  }

  @Override
  public long offered() {
    return acknowledged + held.size();
  }

  @Override
  public long acknowledged() {
    return acknowledged;
  }

  @Override
  public boolean awaitAcknowledged(long position, Duration wait) {
    return acknowledged >= position;
  }

  @Override
  public PeerReport peerReport() {
    return report;
  }

  @Override
  public void restart(PeerReport taken) {
    acknowledge(held.size());
    report = null;
  }

  @Override
  public long bytes() {
    return 0;
  }

  @Override
  public LinkStatus status() {
    LinkState state = failure == null ? LinkState.CONNECTED : LinkState.FAILED;
    return new LinkStatus(state, failure == null ? "" : failure, false, 1, 1, 0, 0, 0, 0, 1);
  }

  @Override
  public void close() {
    closed = true;
  }
}
