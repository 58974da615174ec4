package io.rdmaconnect.cli.recording;

import java.math.BigDecimal;

/**
 * The times to read, in nanoseconds since 1970, with {@code to} left out.
 *
 * @param zero the time of the first sample, which users count from
 */
public record Window(long zero, long from, long to) {
  boolean isEverything() {
    return from == Long.MIN_VALUE && to == Long.MAX_VALUE;
  }

  /** A time as users count it, such as "14.25 s". */
  public String describe(long time) {
    return BigDecimal.valueOf(time - zero, 9).stripTrailingZeros().toPlainString() + " s";
  }
}
