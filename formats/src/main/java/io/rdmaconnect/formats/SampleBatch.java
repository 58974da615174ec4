package io.rdmaconnect.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The samples of one message. {@link #clear} keeps them for reuse, so copy one that must last. */
public final class SampleBatch {
  public static final int MAX_SAMPLES = 1 << 17;

  private static final int MAX_VALUES = 1 << 21;

  private final List<Sample> pool = new ArrayList<>();
  private int size;
  private int values;
  private int widest;

  public int size() {
    return size;
  }

  public Sample get(int index) {
    return pool.get(Objects.checkIndex(index, size));
  }

  /** Appends an empty sample, for the caller to fill. */
  public Sample add() {
    countLast();
    if (size == MAX_SAMPLES || values > MAX_VALUES) {
      throw new FormatException(
          "A message holds at most %d samples and %d values. Send smaller messages."
              .formatted(MAX_SAMPLES, MAX_VALUES));
    }
    if (size == pool.size()) {
      pool.add(new Sample());
    }
    return pool.get(size++).clear();
  }

  public SampleBatch clear() {
    countLast();
    // Each sample keeps the room that it once needed, which a peer could drive up one by one.
    if ((long) widest * pool.size() > MAX_VALUES) {
      pool.clear();
      widest = 0;
    }
    size = 0;
    values = 0;
    return this;
  }

  private void countLast() {
    if (size > 0) {
      int last = pool.get(size - 1).size();
      values += last;
      widest = Math.max(widest, last);
    }
  }
}
