package io.rdmaconnect.cli.options;

import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time such as {@code 120} or {@code 0.5}. */
public final class SecondsConverter implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    if (!text.matches("[0-9]{1,9}(\\.[0-9]+)?")) {
      throw new TypeConversionException(
          "'" + text + "' is no number of seconds. Write one like 30 or 0.5.");
    }
    return Duration.ofMillis((long) Math.ceil(Double.parseDouble(text) * 1000));
  }
}
