package io.rdmaconnect.cli.recording;

import io.rdmaconnect.common.SafeText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * What {@code --from} and {@code --to} take: a time since the run's first sample, or an instant.
 */
record Moment(long nanos, boolean isInstant) {
  private static final Pattern SPAN =
      Pattern.compile("([0-9]{1,19}(?:\\.[0-9]{0,19})?|\\.[0-9]{1,19}) ?(ns|us|µs|ms|s|min|m|h|d)");
  private static final Map<String, Long> UNIT_NANOS =
      Map.of(
          "ns",
          1L,
          "us",
          1000L,
          "µs",
          1000L,
          "ms",
          1_000_000L,
          "s",
          1_000_000_000L,
          "m",
          60_000_000_000L,
          "min",
          60_000_000_000L,
          "h",
          3_600_000_000_000L,
          "d",
          86_400_000_000_000L);

  long on(long firstSampleNanos) {
    return isInstant
        ? nanos
        : firstSampleNanos + Math.min(nanos, Long.MAX_VALUE - Math.max(0, firstSampleNanos));
  }

  static final class Converter implements ITypeConverter<Moment> {
    @Override
    public Moment convert(String text) {
      Matcher span = SPAN.matcher(text.equals("0") ? "0s" : text);
      try {
        if (span.matches()) {
          var unit = BigDecimal.valueOf(Objects.requireNonNull(UNIT_NANOS.get(span.group(2))));
          return new Moment(
              new BigDecimal(span.group(1))
                  .multiply(unit)
                  .setScale(0, RoundingMode.CEILING)
                  .longValueExact(),
              false);
        }
        return new Moment(
            ChronoUnit.NANOS.between(Instant.EPOCH, OffsetDateTime.parse(text)), true);
      } catch (DateTimeException | ArithmeticException e) {
        throw new TypeConversionException(
            SafeText.quote(text)
                + " is no time. Write one like 14s or 250ms, or an instant with its zone, like 2025-03-01T09:30:00Z.");
      }
    }
  }
}
