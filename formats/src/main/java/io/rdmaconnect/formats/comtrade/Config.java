package io.rdmaconnect.formats.comtrade;

import java.math.BigDecimal;
import java.util.List;

/**
 * What a {@code .cfg} says.
 *
 * @param rates the parts of the recording, in order. It is empty if there is no count of samples
 * @param startNanos the first sample's time
 * @param tickNanos the unit of the timestamps
 */
record Config(
    List<Analog> analog,
    List<String> status,
    List<Rate> rates,
    BigDecimal startNanos,
    BigDecimal tickNanos,
    DataType type) {
  enum DataType {
    ASCII,
    BINARY,
    BINARY32,
    FLOAT32
  }

  /** {@code missingInText} marks a missing value in ASCII data. It is NaN if no number does. */
  record Analog(String name, String unit, double factor, double offset, double missingInText) {
    double scale(double stored) {
      // Adding a zero would lose the sign of -0.0.
      return offset == 0 ? factor * stored : factor * stored + offset;
    }
  }

  /** The samples up to number {@code last} have this rate. A rate of 0 is not known. */
  record Rate(BigDecimal hertz, long last) {}

  int channels() {
    return analog.size() + status.size();
  }

  /** The number of samples, or 0 if it is not given. */
  long samples() {
    return rates.isEmpty() ? 0 : rates.getLast().last();
  }

  boolean hasRates() {
    return samples() > 0 && rates.stream().allMatch(rate -> rate.hertz().signum() > 0);
  }
}
