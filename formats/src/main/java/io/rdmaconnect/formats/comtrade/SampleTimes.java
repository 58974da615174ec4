package io.rdmaconnect.formats.comtrade;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.codec.Nanos;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Gives each sample its time: by the rates where there are any, as the standard says. */
final class SampleTimes {
  /** As the value of {@code --time-column}: go by the timestamps. */
  private static final String TIMESTAMP = "timestamp";

  private final Config config;
  private final FileOptions options;
  private final boolean byRates;
  private int part = -1;
  private BigDecimal period = BigDecimal.ZERO;
  private BigDecimal elapsed = BigDecimal.ZERO;
  private @Nullable BigDecimal firstStamp;
  private boolean hasWarned;

  SampleTimes(Config config, FileOptions options) {
    this.config = config;
    this.options = options;
    String column = options.timeColumn();
    if (!column.isEmpty() && !column.equalsIgnoreCase(TIMESTAMP)) {
      throw new FormatException(
          "--time-column is %s. For COMTRADE, give timestamp or leave it out."
              .formatted(SafeText.quote(column)));
    }
    byRates = column.isEmpty() && (config.hasRates() || options.sampleRate().isPresent());
    if (options.sampleRate().isPresent() && (config.hasRates() || !byRates)) {
      throw new FormatException("The recording has times of its own. Leave out --sample-rate.");
    }
    options.sampleRate().ifPresent(rate -> period = Nanos.periodOf(rate));
  }

  /** Takes each sample in turn, with its number from 1. */
  long next(long number, @Nullable BigDecimal stamp) {
    firstStamp = number == 1 ? stamp : firstStamp;
    // The start time is the first sample's, though some recorders count from the trigger.
    BigDecimal stamped =
        stamp == null || firstStamp == null
            ? null
            : stamp.subtract(firstStamp).multiply(config.tickNanos());
    if (byRates) {
      step(number);
      compare(stamped, number);
    } else if (stamped == null || config.tickNanos().signum() == 0) {
      throw new FormatException(
          config.hasRates()
              ? "It has no timestamp. Leave out --time-column, to go by the rates."
              : "It has no timestamp, and the .cfg has no rate. Give --sample-rate HZ.");
    } else {
      if (number > 1 && stamped.compareTo(elapsed) <= 0) {
        warnOnce(
            "The timestamps do not go forward at sample "
                + number
                + ". They are kept as they are.");
      }
      elapsed = stamped;
    }
    return Nanos.round(config.startNanos().add(elapsed));
  }

  private void step(long number) {
    while (config.hasRates() && (part < 0 || number > config.rates().get(part).last())) {
      period = Nanos.periodOf(config.rates().get(++part).hertz());
    }
    elapsed = number == 1 ? elapsed : elapsed.add(period);
  }

  /**
   * Some recorders pause between the parts, which only the timestamps show. Others leave them 0.
   */
  private void compare(@Nullable BigDecimal stamped, long number) {
    if (!hasWarned
        && stamped != null
        && stamped.signum() != 0
        && stamped.subtract(elapsed).abs().compareTo(period.add(period).add(config.tickNanos()))
            > 0) {
      warnOnce(
          "From sample %d the timestamps differ from the sampling rate, which is used. To go by them, give --time-column timestamp."
              .formatted(number));
    }
  }

  private void warnOnce(String message) {
    if (!hasWarned) {
      hasWarned = true;
      options.warn(message);
    }
  }
}
