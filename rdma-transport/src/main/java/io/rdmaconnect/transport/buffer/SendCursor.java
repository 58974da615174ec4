package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.Outbound.Reconnect;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.spi.PeerLimit;
import java.util.List;

/**
 * The link thread's side of a {@link SendBuffer}: the next record to send, and the oldest that is
 * not acknowledged. It outlives connections, and serves one at a time.
 */
public final class SendCursor {
  private static final int RECORDS_PER_MARK = 64;

  private final SendBuffer buffer;
  private final ByteQueue queue;
  private final Reconnect reconnect;

  /** The place of every 64th record sent, so that freeing many records need not visit each. */
  private final long[] marks;

  private long published;
  private long next;
  private long nextPosition;
  private long oldest;
  private long oldestPosition;
  private long refusedPosition = -1;
  private long connection;
  private boolean isConnected;

  /** Whether a peer must wait for the user's restart. */
  private boolean asksUser;

  private boolean stalled;
  private volatile long stalls;

  public SendCursor(SendBuffer buffer, Reconnect reconnect) {
    this.buffer = buffer;
    this.queue = buffer.queue;
    this.reconnect = reconnect;
    asksUser = reconnect == Reconnect.ASK;
    int mostMarks = queue.capacity() / RecordLayout.HEADER_BYTES / RECORDS_PER_MARK;
    marks = new long[4 * Integer.highestOneBit(Math.max(1, mostMarks))];
  }

  /** Begins with a peer that is ready for records. */
  public void connected(PeerLimit limit, List<PartitionPosition> partitions) {
    connection++;
    isConnected = true;
    buffer.peerLimit = limit;
    if (asksUser) {
      buffer.publishReport(connection, partitions);
    }
  }

  /** Goes back to the oldest unacknowledged record, for the next peer. */
  public void disconnected() {
    isConnected = false;
    next = oldest;
    nextPosition = oldestPosition;
    buffer.forgetPeer();
  }

  /** Drops what the user has discarded, and says whether the current peer may be sent records. */
  public boolean followRestart() {
    if (!asksUser) {
      return true;
    }
    SendBuffer.Restart restart = buffer.restart;
    if (restart.position() > oldestPosition) {
      lookForRecords();
      skipTo(restart.position());
      acknowledge(restart.position());
    }
    boolean answered = restart.connection() == connection;
    asksUser = reconnect == Reconnect.ASK || !answered || !isConnected;
    return answered;
  }

  /** Ends the connection if the user has asked for that. Call it only while connected. */
  public void throwIfDismissed() {
    SendBuffer.Dismissal dismissal = buffer.dismissal;
    if (dismissal.connection() == connection) {
      throw LinkException.passing(dismissal.reason());
    }
  }

  /** Whether the user has marked this peer's table as ready, and all before the mark has landed. */
  public boolean isReady() {
    SendBuffer.Restart ready = buffer.ready;
    return ready.connection() == connection && oldestPosition >= ready.position();
  }

  /**
   * The fault to throw when this peer can never take the next record. A user who can offer the
   * records anew loses only the connection.
   */
  public LinkException cannotGoOn(String causeAndRemedy) {
    if (reconnect == Reconnect.RESEND) {
      return LinkException.permanent(causeAndRemedy);
    }
    asksUser = true;
    return LinkException.passing(causeAndRemedy);
  }

  /** The fault to throw when the peer refuses this sender. A sink waits for a better peer. */
  public LinkException refused(String message) {
    return reconnect == Reconnect.RESEND
        ? LinkException.permanent(message)
        : LinkException.passing(message);
  }

  /** Notes that a peer has refused the oldest record, and says whether one did so before. */
  public boolean noteRefusal() {
    boolean again = refusedPosition == oldestPosition;
    refusedPosition = oldestPosition;
    return again;
  }

  public Receipt receipt() {
    return buffer.receipt;
  }

  /** Call it before the records are acknowledged. A receiver that counts less is not believed. */
  public void keep(Receipt receipt) {
    Rejections most = receipt.rejections().orLater(buffer.receipt.rejections());
    buffer.receipt = new Receipt(receipt.position(), most, receipt.note());
  }

  public SentDescriptions descriptions() {
    return buffer.descriptions;
  }

  public RunEnd runEnd() {
    return buffer.runEnd;
  }

  public long offered() {
    return buffer.offered();
  }

  /** Takes in the records that have been offered. {@link #hasNext} sees no others. */
  public void lookForRecords() {
    published = queue.published();
  }

  /** Whether a record waits. If so, {@link #array} and {@link #start} find it. */
  public boolean hasNext() {
    if (next >= published) {
      return false;
    }
    next = queue.entryAt(next);
    return true;
  }

  /** Whether the next record lies in the queue's own array, padded to its aligned length. */
  public boolean isInQueue() {
    return queue.array[queue.index(next) + RecordLayout.KIND] != SendBuffer.KIND_OUTSIZED;
  }

  public byte[] array() {
    return isInQueue() ? queue.array : buffer.outsized(nextPosition);
  }

  public int start() {
    return isInQueue() ? queue.index(next) : 0;
  }

  public long position() {
    return nextPosition;
  }

  /** How many records from the next on lie side by side with one shape, from 1 to {@code most}. */
  public int countAlike(int most) {
    if (!isInQueue()) {
      return 1;
    }
    int first = queue.index(next);
    int stride = entryBytes(next);
    long bytes =
        Math.min(published - next, Math.min((long) most * stride, queue.capacity() - first));
    return (RecordLayout.endOfAlike(queue.array, first, first + (int) bytes) - first) / stride;
  }

  public void advance() {
    advance(1);
  }

  /** Advances over records that {@link #countAlike} has counted. */
  public void advance(int records) {
    int bytes = entryBytes(next);
    mark(nextPosition, records, next, bytes);
    nextPosition += records;
    next += (long) records * bytes;
    stalled = false;
  }

  /**
   * Advances over the adjacent records from {@link #start} that fit the room and the peer's limit,
   * and returns their bytes. Call it only after {@link #hasNext} has returned true.
   */
  public int advanceBatch(int room) {
    long limit = buffer.peerLimit().bytes();
    byte[] array = queue.array;
    int first = queue.index(next);
    int end = first + (int) Math.min(published - next, Math.min(room, array.length - first));
    int at = first;
    long position = nextPosition;
    while (at < end) {
      int stride = Bytes.align(RecordLayout.length(array, at));
      int alike = 0;
      // With a fixed stride, the processor fetches ahead what the user's core has written.
      while (stride <= end - at - alike * stride && mayBatch(at + alike * stride, stride, limit)) {
        alike++;
      }
      if (alike == 0) {
        break;
      }
      mark(position, alike, next + at - first, stride);
      position += alike;
      at += alike * stride;
    }
    next += at - first;
    nextPosition = position;
    stalled &= at == first;
    return at - first;
  }

  private boolean mayBatch(int record, int stride, long limit) {
    // A negative length marks the skip to the array's start.
    int length = RecordLayout.length(queue.array, record);
    return length > 0
        && Bytes.align(length) == stride
        && length - RecordLayout.HEADER_BYTES <= limit
        && queue.array[record + RecordLayout.KIND] != SendBuffer.KIND_OUTSIZED;
  }

  /** Passes over the records before this position, as far as they have been offered. */
  public void skipTo(long position) {
    while (nextPosition < position && hasNext()) {
      advance();
    }
  }

  /**
   * Whether the peer takes a next record of this size. If not, it throws, but only once all earlier
   * records are acknowledged.
   */
  public boolean fitsPeer(long bytes) {
    PeerLimit limit = buffer.peerLimit();
    if (bytes <= limit.bytes()) {
      return true;
    }
    if (oldestPosition == nextPosition) {
      throw cannotGoOn(limit.refusal(bytes));
    }
    return false;
  }

  /** Notes that the next record must wait for the peer. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes it.
  public void stall() {
    if (!stalled) {
      stalled = true;
      stalls++;
    }
  }

  /** Any thread. */
  public long stalls() {
    return stalls;
  }

  public long oldestPosition() {
    return oldestPosition;
  }

  /** Frees the records before this position that have been sent or passed over. */
  public int acknowledge(long position) {
    long target = Math.min(position, nextPosition);
    if (target <= oldestPosition) {
      return 0;
    }
    long marked = target - target % RECORDS_PER_MARK;
    if (marked > oldestPosition && !buffer.holdsOutsized()) {
      oldest = marks[markOf(marked)];
      oldestPosition = marked;
    }
    for (; oldestPosition < target; oldestPosition++) {
      oldest = queue.entryAt(oldest);
      if (queue.array[queue.index(oldest) + RecordLayout.KIND] == SendBuffer.KIND_OUTSIZED) {
        buffer.releaseOutsized(oldestPosition);
      }
      oldest += entryBytes(oldest);
    }
    queue.release(oldest);
    buffer.publishAcknowledged(target);
    return 1;
  }

  /** Notes the marks that fall just after any of these records, which all have one length. */
  private void mark(long position, int records, long entry, int entryBytes) {
    int first = RECORDS_PER_MARK - (int) (position & (RECORDS_PER_MARK - 1));
    for (int passed = first; passed <= records; passed += RECORDS_PER_MARK) {
      marks[markOf(position + passed)] = entry + (long) passed * entryBytes;
    }
  }

  private int markOf(long position) {
    return (int) (position / RECORDS_PER_MARK) & (marks.length - 1);
  }

  private int entryBytes(long entry) {
    return Bytes.align(RecordLayout.length(queue.array, queue.index(entry)));
  }
}
