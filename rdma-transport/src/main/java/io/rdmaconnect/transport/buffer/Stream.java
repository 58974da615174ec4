package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Resume;
import io.rdmaconnect.transport.StreamCounters;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One stream, as both threads see it. */
public final class Stream implements InboundStream {
  /** Who a stream comes from. See {@link InboundStream}. */
  public record Sender(
      String name,
      String peer,
      long run,
      long oldestPosition,
      Receipt receipt,
      ReceivedDescriptions descriptions) {
    /** A sender with no handshake. */
    public Sender(String name, String peer) {
      this(name, peer, 0, 0, Receipt.NONE, new ReceivedDescriptions());
    }
  }

  private static final long SILENT_NANOS = 1_000_000_000;
  private static final int SILENT_INTERVALS = 4;

  final int id;
  final Counts counts;

  // The link's thread alone uses these.
  long unreportedDrops;
  long positionAfterDrops;
  long nextFramePosition;
  long firstFrameNanos;
  long lastFrameNanos;
  boolean closed;
  boolean reopened;
  private boolean displaced;

  private final Sender sender;
  private final Runnable wakeLink;
  private final AtomicReference<@Nullable Resume> resume = new AtomicReference<>();
  private final AtomicLong acknowledged = new AtomicLong();
  private volatile Receipt newestReceipt = Receipt.NONE;
  private volatile @Nullable String refusal;
  private volatile boolean wantsTallies;
  private volatile boolean endConfirmed;

  Stream(int id, Sender sender, Counts counts, Runnable wakeLink) {
    this.id = id;
    this.sender = sender;
    this.counts = counts;
    this.wakeLink = wakeLink;
  }

  ReceivedDescriptions descriptions() {
    return sender.descriptions();
  }

  @Override
  public String name() {
    return sender.name();
  }

  @Override
  public String peer() {
    return sender.peer();
  }

  @Override
  public long run() {
    return sender.run();
  }

  @Override
  public long oldestPosition() {
    return sender.oldestPosition();
  }

  @Override
  public void resume(Resume answer) {
    resume.compareAndSet(null, answer);
    wakeLink.run();
  }

  @Override
  public void acknowledge(long nextPosition) {
    acknowledged.accumulateAndGet(nextPosition, Math::max);
    wakeLink.run();
  }

  @Override
  public void acknowledge(Receipt receipt) {
    if (receipt.note().length > 0
        || receipt.rejections().count() > newestReceipt.rejections().count()) {
      newestReceipt = receipt;
    }
    acknowledge(receipt.position());
  }

  @Override
  public Receipt receipt() {
    return sender.receipt();
  }

  @Override
  public @Nullable Description description() {
    return sender.descriptions().first();
  }

  @Override
  public @Nullable Description descriptionOf(InboundRecord record) {
    return sender.descriptions().of(record);
  }

  @Override
  public void refuse(String causeAndRemedy) {
    refusal = causeAndRemedy;
    wakeLink.run();
  }

  @Override
  public void requestTallies() {
    wantsTallies = true;
  }

  @Override
  public void confirmEnd() {
    endConfirmed = true;
    wakeLink.run();
  }

  /** Read it after {@link #acknowledged}, and it covers all of those records. */
  public Receipt newestReceipt() {
    return newestReceipt;
  }

  public @Nullable String refusal() {
    return refusal;
  }

  public boolean wantsTallies() {
    return wantsTallies;
  }

  public boolean isEndConfirmed() {
    return endConfirmed;
  }

  @Override
  public StreamCounters counters() {
    return counts;
  }

  /** The user's answer, once given. */
  public @Nullable Resume resumeAnswer() {
    return resume.get();
  }

  public long acknowledged() {
    return acknowledged.get();
  }

  /** Link's thread: the same sender has connected again, so this connection is stale. */
  public void displace() {
    displaced = true;
  }

  /** Link's thread: its frames wait for room, so it is not silent. */
  public void markHeldBack(long nowNanos) {
    lastFrameNanos = nowNanos;
  }

  /**
   * Whether its frames have stopped: for a second, and for far longer than is usual between two.
   */
  boolean hasFallenSilent(long nowNanos) {
    long silence = nowNanos - lastFrameNanos;
    return nextFramePosition > 1
        && silence > SILENT_NANOS
        && silence / SILENT_INTERVALS
            > (lastFrameNanos - firstFrameNanos) / (nextFramePosition - 1);
  }

  /** Link's thread: its sender had only paused, so it is no new sender that might end others. */
  public void markReopened() {
    reopened = true;
  }

  /** Link's thread: whether the buffer has closed it. */
  public boolean isClosed() {
    return closed;
  }

  public boolean isDisplaced() {
    return displaced;
  }

  @Override
  public String toString() {
    return "stream '" + name() + "' from " + peer();
  }
}
