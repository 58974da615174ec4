package io.rdmaconnect.formats.codec;

import io.rdmaconnect.formats.FormatException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Times in nanoseconds, worked out in decimals: a double has too few digits for one since 1970. */
public final class Nanos {
  public static final BigDecimal SECOND = BigDecimal.valueOf(1_000_000_000);

  private static final BigDecimal MAX = BigDecimal.valueOf(Long.MAX_VALUE);

  private Nanos() {}

  public static boolean fits(BigDecimal nanos) {
    return nanos.abs().compareTo(MAX) <= 0;
  }

  /** The nearest whole nanosecond. */
  public static long round(BigDecimal nanos) {
    if (!fits(nanos)) {
      throw new FormatException(
          "Its time is not between the years 1678 and 2262. Check the time and the rate.");
    }
    return nanos.setScale(0, RoundingMode.HALF_EVEN).longValueExact();
  }

  public static BigDecimal periodOf(BigDecimal rateHz) {
    return SECOND.divide(rateHz, MathContext.DECIMAL128);
  }

  /** Refuses a time that the zone's clocks show twice, or never. */
  public static BigDecimal of(LocalDateTime local, ZoneId zone) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new FormatException(
          "Clocks in %s change at %s, so it is not one instant. Give --time-zone an offset, such as +01:00."
              .formatted(zone, local));
    }
    Instant instant = local.toInstant(offsets.getFirst());
    return BigDecimal.valueOf(instant.getEpochSecond())
        .multiply(SECOND)
        .add(BigDecimal.valueOf(instant.getNano()));
  }
}
