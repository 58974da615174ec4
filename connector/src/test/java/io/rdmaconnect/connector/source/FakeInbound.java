package io.rdmaconnect.connector.source;

import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.Resume;
import io.rdmaconnect.transport.StreamCounters;
import io.rdmaconnect.transport.Tally;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A link whose events the test writes. It never waits. */
final class FakeInbound implements Inbound {
  static final long ARRIVAL_NANOS = 1_700_000_000_123_456_789L;

  final Map<String, Counters> counters = new HashMap<>();
  LinkException failure;
  Duration longestWait = Duration.ZERO;
  boolean closed;

  private final Deque<Consumer<InboundHandler>> events = new ArrayDeque<>();

  Peer connect(String name, long run, long oldestPosition) {
    var peer = new Peer(name, run, oldestPosition, counters.computeIfAbsent(name, Counters::new));
    peer.counters.connections++;
    peer.counters.open++;
    events.add(handler -> handler.onConnect(peer));
    return peer;
  }

  boolean isDrained() {
    return events.isEmpty();
  }

  @Override
  public int poll(InboundHandler handler, int limit, Duration wait) {
    longestWait = wait.compareTo(longestWait) > 0 ? wait : longestWait;
    if (events.isEmpty() && failure != null) {
      throw failure;
    }
    int taken = 0;
    for (; taken < limit && !events.isEmpty() && (taken == 0 || !handler.isFull()); taken++) {
      events.remove().accept(handler);
    }
    return taken;
  }

  @Override
  public void wakeUp() {}

  @Override
  public LinkStatus status() {
    return new LinkStatus(LinkState.WAITING, "Waiting for a peer.", true, 0, 0, 0, 0, 0, 1, 4);
  }

  @Override
  public List<StreamCounters> streams() {
    return List.copyOf(counters.values());
  }

  @Override
  public void close() {
    closed = true;
  }

  final class Peer implements InboundStream {
    long resumedAt = -1;
    long acknowledged;
    long position;
    int handedOver;
    private boolean together;
    Rejections told = Rejections.NONE;
    Receipt receipt = Receipt.NONE;

    private final String name;
    private final long run;
    private final long oldestPosition;
    private final Counters counters;

    private Peer(String name, long run, long oldestPosition, Counters counters) {
      this.name = name;
      this.run = run;
      this.oldestPosition = oldestPosition;
      this.counters = counters;
    }

    /** Its messages all arrive at one time, as those of one poll do. */
    Peer together() {
      together = true;
      return this;
    }

    Peer send(byte[] value) {
      return send(null, value, List.of(), OutboundRecord.NO_TIMESTAMP);
    }

    Peer send(byte[] key, byte[] value, List<Header> headers, long timestampNanos) {
      var message =
          new Message(
              position,
              key,
              value,
              headers,
              timestampNanos,
              ARRIVAL_NANOS + (together ? 0 : position));
      position++;
      counters.received++;
      counters.bytes += Math.max(0, message.valueLength());
      events.add(
          handler -> {
            counters.taken++;
            handler.onRecord(this, message);
          });
      return this;
    }

    /** Sends values of one length that arrive together. */
    void sendAlike(List<byte[]> values, boolean offersFollowers) {
      var view = new AlikeMessages(values, position, offersFollowers);
      position += values.size();
      counters.received += values.size();
      events.add(
          handler -> {
            counters.taken += values.size();
            for (; view.index < values.size(); view.index++) {
              handedOver++;
              handler.onRecord(this, view);
            }
          });
    }

    Peer drop(long count) {
      position += count;
      long next = position;
      counters.received += count;
      counters.dropped += count;
      events.add(handler -> handler.onDropped(this, count, next));
      return this;
    }

    Peer sendOversized() {
      counters.received++;
      counters.rejected++;
      events.add(handler -> handler.onRejected(this, "The frame is too long."));
      return this;
    }

    void tally(Tally tally) {
      events.add(handler -> handler.onTally(this, tally));
    }

    void disconnect() {
      counters.open--;
      events.add(handler -> handler.onDisconnect(this, "The peer left."));
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String peer() {
      return "192.0.2.7:40000";
    }

    @Override
    public long run() {
      return run;
    }

    @Override
    public long oldestPosition() {
      return oldestPosition;
    }

    @Override
    public void resume(Resume resume) {
      resumedAt = resume.position();
      position = resumedAt;
    }

    @Override
    public void acknowledge(long nextPosition) {
      acknowledged = Math.max(acknowledged, nextPosition);
    }

    @Override
    public void acknowledge(Receipt newest) {
      told = newest.rejections();
      receipt = newest;
      acknowledge(newest.position());
    }

    @Override
    public Receipt receipt() {
      return new Receipt(receipt.position(), told, receipt.note());
    }

    @Override
    public StreamCounters counters() {
      return counters;
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Message(
      long position,
      byte[] key,
      byte[] value,
      List<Header> headers,
      long timestampNanos,
      long receivedNanos)
      implements InboundRecord {
    private static final int PADDING = 3;

    @Override
    public byte[] array() {
      byte[] array = new byte[Math.max(0, valueLength()) + 2 * PADDING];
      Arrays.fill(array, (byte) 0x55);
      if (value != null) {
        System.arraycopy(value, 0, array, PADDING, value.length);
      }
      return array;
    }

    @Override
    public int valueOffset() {
      return PADDING;
    }

    @Override
    public int valueLength() {
      return value == null ? -1 : value.length;
    }

    @Override
    public String topic() {
      return null;
    }

    @Override
    public int partition() {
      return -1;
    }

    @Override
    public long offset() {
      return -1;
    }
  }

  static final class Counters implements StreamCounters {
    private final String name;
    private long received;
    private long bytes;
    private long dropped;
    private long rejected;
    private long taken;
    private long connections;
    private int open;

    private Counters(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public long received() {
      return received;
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
      return received - dropped - rejected - taken;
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
}
