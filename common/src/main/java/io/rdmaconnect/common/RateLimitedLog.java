package io.rdmaconnect.common;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Writes a few warnings in each period, and says how many it left out. One thread uses it. */
public final class RateLimitedLog {
  private static final int LINES_PER_PERIOD = 5;
  private static final long PERIOD_NANOS = Duration.ofSeconds(10).toNanos();
  private static final int MAX_CHARS = 2000;

  private final Consumer<String> log;
  private final LongSupplier nanoClock;
  private long periodStart;
  private int written;
  private long leftOut;

  public RateLimitedLog(Consumer<String> log) {
    this(log, System::nanoTime);
  }

  RateLimitedLog(Consumer<String> log, LongSupplier nanoClock) {
    this.log = log;
    this.nanoClock = nanoClock;
    periodStart = nanoClock.getAsLong();
  }

  public void warn(Supplier<String> message) {
    long now = nanoClock.getAsLong();
    if (now - periodStart >= PERIOD_NANOS) {
      periodStart = now;
      written = 0;
    }
    if (written == LINES_PER_PERIOD) {
      leftOut++;
      return;
    }
    written++;
    String more = leftOut == 0 ? "" : " (" + leftOut + " warnings like this were left out.)";
    leftOut = 0;
    log.accept(SafeText.shorten(message.get(), MAX_CHARS) + more);
  }
}
