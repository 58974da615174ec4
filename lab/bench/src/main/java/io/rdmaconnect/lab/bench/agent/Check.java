package io.rdmaconnect.lab.bench.agent;

import io.rdmaconnect.common.Bytes;
import org.jspecify.annotations.Nullable;

/** Counts samples, and throws at one that is damaged, doubled or out of order. */
public final class Check {
  private final int sampleBytes;
  private final boolean mayLose;
  private final Waveform.@Nullable Table waveform;
  private long next;
  private long count;

  public Check(int sampleBytes, boolean mayLose) {
    this(sampleBytes, mayLose, null);
  }

  Check(int sampleBytes, boolean mayLose, Waveform.@Nullable Table waveform) {
    this.waveform = waveform;
    this.sampleBytes = sampleBytes;
    this.mayLose = mayLose;
  }

  public void take(byte[] array, int from, int length) {
    take(Bytes.getLong(array, from), Bytes.getLong(array, from + length - Long.BYTES), length);
  }

  void take(long sequence, long lastWord, int length) {
    long expected = waveform == null ? Samples.lastWord(sequence) : waveform.lastWord(sequence);
    if (length != sampleBytes || lastWord != expected) {
      throw new IllegalStateException("Sample " + sequence + " is damaged.");
    }
    if (mayLose ? sequence < next : sequence != next) {
      throw new IllegalStateException("Sample " + sequence + " came in place of " + next + ".");
    }
    next = sequence + 1;
    count++;
  }

  public long count() {
    return count;
  }
}
