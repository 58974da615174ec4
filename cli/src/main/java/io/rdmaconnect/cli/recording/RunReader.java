package io.rdmaconnect.cli.recording;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A run's samples in the order of their sequence, each once, with the gap before each. */
final class RunReader implements AutoCloseable {
  /** More offsets than a source has unconfirmed, which is what it may write out of order. */
  private static final long LOOK_AHEAD = 1 << 18;

  private static final Comparator<StoredSample> IN_SEQUENCE =
      Comparator.<StoredSample>comparingLong(each -> each.restarts)
          .thenComparingLong(each -> each.sample.sequence())
          .thenComparingLong(each -> each.index);

  private final List<SampleCursor> cursors = new ArrayList<>();
  private final RepeatFilter filter = new RepeatFilter();
  private @Nullable SampleCursor taken;
  private long inOrderUntil;
  private long missingBefore;
  private long repeats;

  RunReader(Cluster cluster, StoredRun run, List<Span> spans, Consumer<RunKey> others) {
    for (Span span : spans) {
      var cursor = new SampleCursor(cluster, run, span, others);
      if (cursor.next() == null) {
        cursor.close();
      } else {
        cursors.add(cursor);
      }
    }
  }

  /** The next sample, or null at the end. */
  @Nullable StoredSample next() {
    for (StoredSample next; (next = lowest()) != null; ) {
      long step = filter.stepTo(next);
      if (step > next.markedGap && cursors.size() == 1 && next.offset >= inOrderUntil) {
        seekFilling(cursors.getFirst(), next.offset, step);
      } else if (step == RepeatFilter.REPEAT) {
        filter.skip(next);
        repeats++;
      } else {
        filter.take(next);
        missingBefore = step;
        return next;
      }
    }
    return null;
  }

  /**
   * See {@link SampleDecoder#nextColumns}. A block's samples are consecutive, so none that follows
   * a new one is a repeat or has a gap before it.
   */
  @Nullable SampleColumns nextColumns(long shift, long endTime) {
    if (taken == null || cursors.size() > 1) {
      return null;
    }
    SampleColumns columns = taken.nextColumns(shift, endTime);
    if (columns != null) {
      filter.take(Objects.requireNonNull(taken.current()));
    }
    return columns;
  }

  private @Nullable StoredSample lowest() {
    if (taken != null) {
      taken.next();
    }
    StoredSample lowest = null;
    taken = null;
    for (SampleCursor cursor : cursors) {
      StoredSample head = cursor.current();
      if (head != null && (lowest == null || IN_SEQUENCE.compare(head, lowest) < 0)) {
        lowest = head;
        taken = cursor;
      }
    }
    return lowest;
  }

  /**
   * The source marks each gap that it knows of. One with no mark may be of records that a producer
   * gave up on, and that the sender gave again later with all that followed. Then reading goes on
   * there.
   */
  private void seekFilling(SampleCursor cursor, long gapOffset, long gap) {
    long previous = gap;
    inOrderUntil = gapOffset + LOOK_AHEAD;
    for (StoredSample later;
        (later = cursor.next()) != null && later.offset < gapOffset + LOOK_AHEAD; ) {
      long step = filter.stepTo(later);
      if (step >= 0 && step < gap && later.offset > gapOffset) {
        inOrderUntil = 0;
        cursor.seek(cursor.span().from(later.offset));
        return;
      }
      if (step < previous) {
        inOrderUntil = Math.min(inOrderUntil, gapOffset + 1);
      }
      previous = step;
    }
    cursor.seek(cursor.span().from(gapOffset));
  }

  /** How many samples are missing before the one that {@link #next} gave last. */
  long missingBefore() {
    return missingBefore;
  }

  long repeats() {
    return repeats;
  }

  @Override
  public void close() {
    cursors.forEach(SampleCursor::close);
    cursors.clear();
  }
}
