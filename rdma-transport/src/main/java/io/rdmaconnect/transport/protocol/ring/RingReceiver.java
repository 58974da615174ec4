package io.rdmaconnect.transport.protocol.ring;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Resume;
import io.rdmaconnect.transport.Tally;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.protocol.control.Control;
import io.rdmaconnect.transport.protocol.control.ReceiverSession;
import io.rdmaconnect.transport.protocol.control.RunMessages;
import io.rdmaconnect.transport.spi.Wire;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a ring. It copies records out and returns <em>credit</em> for their space at
 * once. It <em>acknowledges</em> them only when its user says that they are safe.
 */
public final class RingReceiver extends ReceiverSession {
  /** The least time between acknowledgements. The first after a pause is sent at once. */
  private static final long ACKNOWLEDGE_EVERY_NANOS = 1_000_000;

  /** Bounds one peer's turn, and keeps the copy in the nearest cache while it is checked. */
  private static final int TURN_BYTES = 32 << 10;

  private final int maxRecordBytes;
  private final RingMemory ring;
  private final RecordChecker checker;
  private final FragmentReader fragments;

  /** Set once the sender has been welcomed. */
  private @Nullable Stream stream;

  private long written;
  private long consumed;
  private int writesSeen;
  private long reportedConsumed;
  private int reportedWrites;
  private long reportedAcknowledged;
  private Receipt reportedReceipt = Receipt.NONE;
  private @Nullable Tally tally;
  private boolean endReported;
  private long reportedFragments;
  private long lastStatusNanos;

  public RingReceiver(Wire wire, ReceiveBuffer buffer, LinkSettings settings) {
    super(wire, buffer, settings);
    maxRecordBytes = settings.guards().maxRecordBytes();
    ring = new RingMemory(wire.region().memory());
    checker = new RecordChecker(maxRecordBytes);
    fragments = new FragmentReader(wire, buffer, checker, settings);
  }

  @Override
  public int doWork(long nowNanos) {
    int work = pollOrTakeTheRest(nowNanos);
    Stream opened = openedStream(nowNanos);
    if (stream != null) {
      work += consume(stream, nowNanos) + returnFragments() + reportStatus(nowNanos);
      work += followTally(stream);
      fragments.checkTimers(nowNanos);
    } else if (opened != null) {
      work += welcome(opened, nowNanos);
    }
    return work + control.keepAlive();
  }

  @Override
  public boolean isReady() {
    return stream != null;
  }

  @Override
  public long idleNanos(long nowNanos) {
    return acknowledged() > reportedAcknowledged && control.canSend()
        ? Math.max(0, lastStatusNanos + ACKNOWLEDGE_EVERY_NANOS - nowNanos)
        : Long.MAX_VALUE;
  }

  @Override
  public void end(String reason, boolean orderly) {
    fragments.abandon();
    if (stream != null && tally != null) {
      // What the sender counts and never sent is missing.
      buffer.lastTally(stream, tally);
    }
    super.end(reason, orderly);
  }

  @Override
  public void onWritten(long bytes) {
    if (stream == null) {
      throw Wire.violation("records before it was welcomed");
    }
    if (bytes <= 0 || bytes % Long.BYTES != 0 || bytes > reportedConsumed + ring.size - written) {
      throw Wire.violation("a misaligned write, or one beyond its credit");
    }
    written += bytes;
    writesSeen++;
  }

  private int pollOrTakeTheRest(long nowNanos) {
    try {
      return control.poll(nowNanos);
    } catch (LinkException e) {
      // A sender that has died cannot send again what is already in the ring.
      boolean more = true;
      while (more && stream != null && consumed < written && !fragments.expectsFragment()) {
        more = consumeRecords(stream) > 0;
      }
      throw e;
    }
  }

  private int welcome(Stream opened, long nowNanos) {
    Resume resume = opened.resumeAnswer();
    if (resume == null || !sendWelcome(resume, maxRecordBytes)) {
      return 0;
    }
    checker.startAt(Math.max(resume.position(), opened.oldestPosition()));
    lastStatusNanos = nowNanos - ACKNOWLEDGE_EVERY_NANOS;
    stream = opened;
    return 1;
  }

  private int consume(Stream from, long nowNanos) {
    if (consumed == written) {
      return 0;
    }
    if (!fragments.expectsFragment()
        && ring.peekByte(consumed + RecordLayout.KIND) != Fragment.KIND) {
      return consumeRecords(from);
    }
    if (written - consumed < Fragment.ENTRY_BYTES) {
      throw Wire.violation("a write that ends within an entry");
    }
    if (!fragments.fetch(from, ring, consumed, nowNanos)) {
      return 0;
    }
    consumed += Fragment.ENTRY_BYTES;
    return 1;
  }

  /** Copies, then validates: the peer can change the ring at any time, but not the copy. */
  private int consumeRecords(Stream from) {
    int bytes = bytesToCopy();
    int claim = buffer.claimRecords(from, bytes);
    boolean dropping = claim == ReceiveBuffer.FULL;
    if (dropping && !buffer.dropsWhenFull()) {
      return 0;
    }
    byte[] array = dropping ? buffer.scratch(bytes) : buffer.array();
    int start = dropping ? 0 : claim;
    ring.get(consumed, array, start, bytes);

    boolean moreFollows = written - consumed > bytes;
    int end = start + bytes;
    int at = start;
    int records = 0;
    long valueBytes = 0;
    try {
      while (at < end && array[at + RecordLayout.KIND] != Fragment.KIND) {
        int length = RecordLayout.length(array, at);
        if (length > end - at && moreFollows && records > 0) {
          break;
        }
        if (length < RecordLayout.HEADER_BYTES || length > end - at) {
          throw Wire.violation("a record of the impossible length " + length);
        }
        checker.check(array, at);
        int alikeEnd = RecordLayout.endOfAlike(array, at, end);
        int alike = (alikeEnd - at) / Bytes.align(length);
        checker.taken(RecordLayout.position(array, at), alike);
        valueBytes += (long) alike * Math.max(RecordLayout.valueLength(array, at), 0);
        records += alike;
        at = alikeEnd;
      }
    } finally {
      // The records before a corrupt one are good.
      consumed += at - start;
      if (records > 0 && dropping) {
        buffer.drop(from, records, valueBytes, checker.nextPosition());
      } else if (records > 0) {
        buffer.commitRecords(from, at - start, records, valueBytes);
      }
    }
    return records;
  }

  /**
   * One turn's bytes, or the first record if that is longer. The copy ends on a record's end if all
   * are as long as the first. A record that it cuts is copied again in the next turn.
   */
  private int bytesToCopy() {
    int turn = Math.min(TURN_BYTES, ring.quarter());
    if (written - consumed <= turn) {
      return (int) (written - consumed);
    }
    int hint = Math.clamp(ring.peekInt(consumed), RecordLayout.HEADER_BYTES, ring.quarter());
    int first = Bytes.align(hint);
    return (int) Math.min(written - consumed, Math.max(first, turn - turn % first));
  }

  private int returnFragments() {
    if (fragments.done() == reportedFragments || !control.canSend()) {
      return 0;
    }
    reportedFragments = fragments.done();
    Bytes.putLong(control.begin(Control.DONE), Control.DONE_FRAGMENTS, reportedFragments);
    control.send(Control.DONE_BYTES);
    return 1;
  }

  private int reportStatus(long nowNanos) {
    boolean due =
        consumed - reportedConsumed >= ring.quarter()
            || (wire.writeSlots() > 0 && (writesSeen - reportedWrites) * 2 >= wire.writeSlots())
            || (nowNanos - lastStatusNanos >= ACKNOWLEDGE_EVERY_NANOS
                && acknowledged() > reportedAcknowledged);
    if (!due || !control.canSend()) {
      return 0;
    }
    long acknowledged = reportReceipt();
    if (!control.canSend()) {
      return 1;
    }
    reportedConsumed = consumed;
    reportedWrites = writesSeen;
    reportedAcknowledged = acknowledged;
    lastStatusNanos = nowNanos;
    byte[] message = control.begin(Control.STATUS);
    Bytes.putLong(message, Control.STATUS_CONSUMED, reportedConsumed);
    Bytes.putLong(message, Control.STATUS_ACKNOWLEDGED, reportedAcknowledged);
    Bytes.putInt(message, Control.STATUS_WRITES_SEEN, reportedWrites);
    control.send(Control.STATUS_BYTES);
    return 1;
  }

  /**
   * Sends RECEIPT if one is due, and returns the position that may be acknowledged. No
   * acknowledgement passes a receipt that the sender has not been given.
   */
  @SuppressWarnings("ReferenceEquality")
  private long reportReceipt() {
    long acknowledged = acknowledged();
    Receipt receipt = stream == null ? reportedReceipt : stream.newestReceipt();
    if (receipt == reportedReceipt) {
      return acknowledged;
    }
    if (!control.canSend()) {
      return reportedAcknowledged;
    }
    reportedReceipt = receipt;
    long position = Math.min(receipt.position(), checker.nextPosition());
    RunMessages.send(new Receipt(position, receipt.rejections(), receipt.note()), control);
    return acknowledged;
  }

  @Override
  protected void onTally(Tally newest) {
    tally = newest;
  }

  /** Hands the user a tally after the records that it counts, and the sender the user's answer. */
  private int followTally(Stream from) {
    if (tally != null && tally.records() <= checker.nextPosition() && buffer.tally(from, tally)) {
      tally = null;
      return 1;
    }
    if (!endReported && from.isEndConfirmed() && control.canSend()) {
      endReported = true;
      control.begin(Control.ENDED);
      control.send(Control.HEADER_BYTES);
      return 1;
    }
    return 0;
  }

  @Override
  protected long lastAcknowledgement() {
    return reportReceipt();
  }

  private long acknowledged() {
    return stream == null ? 0 : Math.min(stream.acknowledged(), checker.nextPosition());
  }
}
