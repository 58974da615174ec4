package io.rdmaconnect.cli.recording;

import java.nio.LongBuffer;

/**
 * Consecutive samples of one block, whose times do not fall, as the block's own arrays. Its reader
 * fills the same object again.
 */
public final class SampleColumns {
  long[] origins = {};
  long[][] words = {};
  long firstSequence;
  long shift;

  /** The place of the first sample in the block's arrays. */
  int start;

  int count;

  public int count() {
    return count;
  }

  public long sequence(int sample) {
    return firstSequence + sample;
  }

  public long originNanos(int sample) {
    return origins[start + sample];
  }

  /** As {@link Track#time}. */
  public long time(int sample) {
    return originNanos(sample) + shift;
  }

  /** One signal's values from this sample on: a double's bits, an integer, or 0 or 1. */
  public LongBuffer words(int signal, int sample, int length) {
    return LongBuffer.wrap(words[signal], start + sample, length);
  }
}
