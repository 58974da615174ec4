package io.rdmaconnect.lab.bench.agent;

import io.rdmaconnect.common.Bytes;

/** Numbered samples as {@code villas.infiniband} frames. The last value repeats the number. */
public final class Samples {
  public static final int USUAL_BYTES = 104;
  private static final int SECONDS = 8;
  private static final int NANOS = 16;
  private static final int VALUES = 24;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private Samples() {}

  public static int bytesOf(int signals) {
    return VALUES + Double.BYTES * signals;
  }

  /** A signal's value, with as many digits as a measurement has. */
  public static double value(int signal) {
    return Math.rint(325_000 * Math.sin(signal + 1)) / 1000;
  }

  public static byte[] create(int bytes) {
    byte[] sample = new byte[bytes];
    for (int signal = 0; bytesOf(signal) < bytes; signal++) {
      Bytes.putLong(sample, bytesOf(signal), Double.doubleToRawLongBits(value(signal)));
    }
    return sample;
  }

  static byte[] number(byte[] sample, long sequence) {
    Bytes.putLong(sample, 0, sequence);
    Bytes.putLong(sample, sample.length - Long.BYTES, lastWord(sequence));
    return sample;
  }

  static long lastWord(long sequence) {
    return Double.doubleToRawLongBits((double) sequence);
  }

  static void setOrigin(byte[] sample, long nanos) {
    Bytes.putLong(sample, SECONDS, nanos / NANOS_PER_SECOND);
    Bytes.putLong(sample, NANOS, nanos % NANOS_PER_SECOND);
  }

  public static long originNanos(byte[] sample) {
    return Bytes.getLong(sample, SECONDS) * NANOS_PER_SECOND + Bytes.getLong(sample, NANOS);
  }
}
