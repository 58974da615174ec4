package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Tally;
import io.rdmaconnect.transport.spi.NanoClock;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a link has received until its user takes it. This class is the link thread's side, and
 * {@link ReceiveCursor} is the user's. Some room is reserved for events, so that a full buffer can
 * still report drops and disconnects.
 */
public final class ReceiveBuffer {
  public static final int FULL = ByteQueue.FULL;

  /**
   * Room for a stream's last drop event, its tally, its disconnect, and padding at the array's end.
   */
  private static final int KEPT_PER_STREAM = 4 * Entry.EVENT_BYTES;

  /** Lets peers connect, and so be counted, while the buffer is full of records. */
  private static final int KEPT_FOR_NEW_STREAMS = 16 << 10;

  private static final int MAX_DESCRIPTION_BYTES = 32 << 20;

  final ByteQueue queue;
  final Queue<Object> attachments = new ConcurrentLinkedQueue<>();
  private final Wakers wakers;
  private final boolean dropsWhenFull;
  private final Streams streams = new Streams();
  private final WallClock clock;
  private final FrameBatch frames;
  private final AtomicLong largeBytes = new AtomicLong();
  private long assemblingBytes;
  private final AtomicLong descriptionBytes = new AtomicLong();
  private int streamsWithDrops;
  private int claimed;
  private byte[] scratch = new byte[0];
  private volatile boolean stalled;
  private volatile long stalls;

  public ReceiveBuffer(int capacity, boolean dropsWhenFull, Wakers wakers, NanoClock clock) {
    this.queue = new ByteQueue(capacity, wakers.oneThread());
    frames = new FrameBatch(queue.array);
    this.dropsWhenFull = dropsWhenFull;
    this.wakers = wakers;
    this.clock = new WallClock(clock);
  }

  public Streams streams() {
    return streams;
  }

  public boolean dropsWhenFull() {
    return dropsWhenFull;
  }

  /** Opens a stream, or returns null while there is no room to tell the user of it. */
  public @Nullable Stream open(Stream.Sender sender) {
    int kept = (streams.open().size() + 1) * KEPT_PER_STREAM;
    if (!hasRoom(Entry.EVENT_BYTES, kept)) {
      return null;
    }
    Stream stream = streams.add(sender, wakers.link());
    event(Entry.CONNECTED, stream, stream);
    return stream;
  }

  public void close(Stream stream, String reason) {
    if (stream.closed) {
      return;
    }
    stream.closed = true;
    reportDrops(stream);
    event(Entry.DISCONNECTED, stream, reason);
    streams.remove(stream);
  }

  /** The array that {@link #claimRecords} gives places in. */
  public byte[] array() {
    return queue.array;
  }

  /** An array in which to check and count records that will be dropped. */
  public byte[] scratch(int bytes) {
    if (scratch.length < bytes) {
      scratch = new byte[bytes];
    }
    return scratch;
  }

  /** Finds room for a batch of records of up to this aligned length, or returns {@link #FULL}. */
  public int claimRecords(Stream stream, int bytes) {
    int length = Entry.HEADER_BYTES + bytes;
    if (stream.unreportedDrops > 0) {
      if (!hasRoom(Entry.EVENT_BYTES + length, keptBytes())) {
        return FULL;
      }
      reportDrops(stream);
    }
    if (!hasRoom(length, keptBytes())) {
      return FULL;
    }
    claimed = queue.claim(length, 0);
    return claimed + Entry.HEADER_BYTES;
  }

  /** Publishes the first {@code bytes} of the claim, which hold valid records. */
  public void commitRecords(Stream stream, int bytes, int records, long valueBytes) {
    stream.counts.addQueued(records, valueBytes);
    commit(claimed, Entry.RECORDS, stream, Entry.HEADER_BYTES + bytes, clock.epochNanos());
  }

  /** How many frames of this size are sure to fit, up to {@code wanted}. */
  public int frameRoom(int wanted, int frameBytes) {
    int each = Entry.HEADER_BYTES + FrameBatch.recordBytes(frameBytes);
    int count = Math.min(wanted, Math.max(1, queue.capacity() / 4 / each));
    return hasRoom(each, count * each + keptBytes()) ? count : 0;
  }

  /**
   * Takes a frame of the {@code send} protocol, or drops and counts it. The frames of one poll
   * share its time, and the user may not see them before {@link #endFrames}.
   */
  public void addFrame(
      Stream stream, MemorySegment source, long offset, int length, long polledNanos) {
    if (frames.takes(stream, length) || openFrames(stream, length, polledNanos)) {
      frames.add(stream.nextFramePosition++, source, offset, length);
    } else {
      drop(stream, 1, length, ++stream.nextFramePosition);
    }
  }

  /** Publishes the frames that have been added. Call it after each poll. */
  public void endFrames() {
    Stream stream = frames.stream;
    if (stream != null) {
      frames.stream = null;
      stream.counts.addQueued(frames.frames, frames.valueBytes);
      long arrival = clock.epochNanos(frames.polledNanos);
      commit(claimed, Entry.RECORDS, stream, Entry.HEADER_BYTES + frames.bytes(), arrival);
    }
  }

  private boolean openFrames(Stream stream, int length, long polledNanos) {
    endFrames();
    if (stream.nextFramePosition == 0) {
      stream.firstFrameNanos = polledNanos;
      if (!stream.reopened) {
        closeQuietNamesakes(stream, polledNanos);
      }
    }
    stream.lastFrameNanos = polledNanos;
    int first = FrameBatch.recordBytes(length);
    int at = claimRecords(stream, first);
    if (at != FULL) {
      int room = queue.contiguousRoom() - Entry.HEADER_BYTES - keptBytes();
      frames.open(stream, at, Math.max(first, room), polledNanos);
    }
    return at != FULL;
  }

  /**
   * A sender that lost its path returns as a new stream while its old one is still open. The user
   * can count the gap between the two only once the old one has ended. A sender that was merely
   * quiet gets a new stream, and goes on with no gap.
   */
  private void closeQuietNamesakes(Stream fresh, long nowNanos) {
    for (Stream old : List.copyOf(streams.open())) {
      if (old.name().equals(fresh.name()) && old.hasFallenSilent(nowNanos)) {
        close(old, "It fell silent, and a new sender on its host has begun.");
      }
    }
  }

  /** Counts frames of the {@code send} protocol that were dropped before the link saw them. */
  public void dropFrames(Stream stream, long frames) {
    stream.nextFramePosition += frames;
    drop(stream, frames, 0, stream.nextFramePosition);
  }

  public void drop(Stream stream, long records, long valueBytes, long nextPosition) {
    endFrames();
    if (stream.unreportedDrops == 0) {
      streamsWithDrops++;
    }
    stream.unreportedDrops += records;
    stream.positionAfterDrops = nextPosition;
    stream.counts.addDropped(records, valueBytes);
  }

  /** Counts a frame that the link could not take, and tells the user if there is room. */
  public void reject(Stream stream, String reason) {
    stream.counts.addRejected();
    if (hasRoom(2 * Entry.EVENT_BYTES, keptBytes())) {
      reportDrops(stream);
      event(Entry.REJECTED, stream, reason);
    }
  }

  /** Tells the user that a table is ready, if there is room. */
  public boolean ready(Stream stream) {
    if (!hasRoom(Entry.EVENT_BYTES, keptBytes())) {
      return false;
    }
    commit(claimEvent(), Entry.READY, stream, Entry.EVENT_BYTES, 0);
    return true;
  }

  /** Tells the user a sender's count, if there is room. */
  public boolean tally(Stream stream, Tally tally) {
    if (!hasRoom(2 * Entry.EVENT_BYTES, keptBytes())) {
      return false;
    }
    lastTally(stream, tally);
    return true;
  }

  /** The same, from the room that is kept. Call it only just before {@link #close}. */
  public void lastTally(Stream stream, Tally tally) {
    reportDrops(stream);
    event(Entry.TALLY, stream, tally);
  }

  public boolean reserveDescription(ReceivedDescriptions owner, int bytes) {
    boolean fits = descriptionBytes.get() + bytes <= MAX_DESCRIPTION_BYTES;
    if (fits) {
      descriptionBytes.addAndGet(bytes);
      owner.reserved(descriptionBytes, bytes);
    }
    return fits;
  }

  /** Reserves heap for a record that comes in fragments. One record always fits an empty buffer. */
  public boolean reserveLarge(int bytes) {
    long limit = Math.max(0, queue.capacity() - bytes);
    if (largeBytes.get() > limit) {
      stall();
      if (largeBytes.get() > limit) {
        return false;
      }
    }
    largeBytes.addAndGet(bytes);
    assemblingBytes += bytes;
    return true;
  }

  /** Whether a large record is still arriving, so the buffer is not full of unread ones. */
  public boolean isAssembling() {
    return assemblingBytes > 0;
  }

  public void cancelLarge(int bytes) {
    assemblingBytes -= bytes;
    largeBytes.addAndGet(-bytes);
  }

  /** Publishes a valid record for which {@link #reserveLarge} was called, if there is room. */
  public boolean addLarge(Stream stream, byte[] record) {
    if (claimRecords(stream, 0) == FULL) {
      return false;
    }
    assemblingBytes -= record.length;
    stream.counts.addQueued(1, Math.max(RecordLayout.valueLength(record, 0), 0));
    attachments.add(record);
    commit(claimed, Entry.LARGE_RECORD, stream, Entry.HEADER_BYTES, clock.epochNanos());
    return true;
  }

  /** Reports drops that no later record of their stream has reported yet. */
  public int doWork() {
    if (streamsWithDrops == 0 || !hasRoom(0, queue.capacity() / 2)) {
      return 0;
    }
    List<Stream> open = streams.open();
    int work = 0;
    for (int i = 0; i < open.size() && hasRoom(Entry.EVENT_BYTES, keptBytes()); i++) {
      work += reportDrops(open.get(i));
    }
    return work;
  }

  /** Any thread. */
  public long bufferedBytes() {
    return queue.size() + largeBytes.get();
  }

  public int capacity() {
    return queue.capacity();
  }

  /** Any thread. */
  public long stalls() {
    return stalls;
  }

  /** User's thread: room has been freed. */
  void released(long largeRecordBytes) {
    if (largeRecordBytes > 0) {
      largeBytes.addAndGet(-largeRecordBytes);
    }
    if (stalled) {
      stalled = false;
      wakers.link().run();
    }
  }

  private boolean hasRoom(int length, int spare) {
    // Nothing may be claimed or measured while a batch holds a claim.
    endFrames();
    if (queue.hasRoom(length, spare)) {
      return true;
    }
    stall();
    // Look once more: room freed before the flag was set wakes nobody.
    return queue.hasRoom(length, spare);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes the count.
  private void stall() {
    if (!stalled) {
      stalled = true;
      stalls++;
    }
  }

  private int keptBytes() {
    return KEPT_FOR_NEW_STREAMS + streams.open().size() * KEPT_PER_STREAM;
  }

  private int reportDrops(Stream stream) {
    if (stream.unreportedDrops == 0) {
      return 0;
    }
    int at = claimEvent();
    Bytes.putLong(queue.array, at + Entry.SECOND_NUMBER, stream.positionAfterDrops);
    commit(at, Entry.DROPPED, stream, Entry.EVENT_BYTES, stream.unreportedDrops);
    stream.unreportedDrops = 0;
    streamsWithDrops--;
    return 1;
  }

  private void event(int type, Stream stream, Object attachment) {
    int at = claimEvent();
    attachments.add(attachment);
    commit(at, type, stream, Entry.EVENT_BYTES, 0);
  }

  private int claimEvent() {
    endFrames();
    int at = queue.claim(Entry.EVENT_BYTES, 0);
    if (at == FULL) {
      throw new IllegalStateException("The room kept for events is used up");
    }
    return at;
  }

  private void commit(int at, int type, Stream stream, int length, long number) {
    byte[] array = queue.array;
    Bytes.putInt(array, at + Entry.LENGTH, length);
    Bytes.putShort(array, at + Entry.TYPE, type);
    Bytes.putShort(array, at + Entry.STREAM, stream.id);
    Bytes.putLong(array, at + Entry.NUMBER, number);
    queue.commit(length);
    wakers.user().run();
  }
}
