package io.rdmaconnect.connector.logging;

import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** Writes at most a few warnings in each period, and says how many it left out. */
public final class LimitedLog {
  private static final int LINES_PER_PERIOD = 5;
  private static final long PERIOD_NANOS = Duration.ofSeconds(10).toNanos();
  private static final int MAX_CHARS = 2000;

  private final Logger log;
  private final LongSupplier nanoClock;
  private long periodStart;
  private int written;
  private long leftOut;

  public LimitedLog(Logger log) {
    this(log, System::nanoTime);
  }

  LimitedLog(Logger log, LongSupplier nanoClock) {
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
    log.warn("{}{}", oneLine(message.get()), more);
  }

  /** Text that may come from a peer, made short and unable to forge a log line. */
  public static String oneLine(String text) {
    String shown = text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text;
    return shown.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
  }
}
