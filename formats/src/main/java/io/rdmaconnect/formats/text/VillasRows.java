package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.codec.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether rows with no header start with seconds, nanoseconds, offset and sequence. */
final class VillasRows {
  /** How many rows {@link #show} wants to see. */
  static final int ENOUGH = 8;

  private static final BigInteger BILLION = BigInteger.valueOf(1_000_000_000);
  private static final Pattern NINE_DIGITS = Pattern.compile("\\d{9}");

  private VillasRows() {}

  static boolean couldBe(List<String> row) {
    BigInteger nanos = whole(row, 1);
    return whole(row, 0) != null
        && nanos != null
        && nanos.signum() >= 0
        && nanos.compareTo(BILLION) < 0
        && whole(row, 3) != null;
  }

  /** Whether the nanoseconds have VILLASnode's nine digits, as no measured value would. */
  static boolean isPadded(List<String> row) {
    BigInteger seconds = whole(row, 0);
    return row.size() >= 4
        && seconds != null
        && NINE_DIGITS.matcher(row.get(1)).matches()
        && (row.get(1).startsWith("0") || seconds.compareTo(BILLION) >= 0);
  }

  /** Whether one row is enough to tell, so that a live pipe need not wait for more. */
  static boolean isCertain(List<String> row) {
    return isPadded(row)
        || (row.size() >= 4
            && (row.get(2).isEmpty() || CellParser.isNan(row.get(2)))
            && (whole(row, 1) != null || CellParser.isNan(row.get(1)))
            && (whole(row, 3) != null || CellParser.isNan(row.get(3))));
  }

  /**
   * Whether time and sequence go forward together, and either a second has several rows, or the
   * sequence counts by one beside an offset of under a second.
   */
  static boolean show(List<List<String>> rows) {
    if (!rows.stream().allMatch(VillasRows::couldBe)) {
      return false;
    }
    boolean sharesSeconds = false;
    int singleSteps = 0;
    for (int i = 1; i < rows.size(); i++) {
      int seconds = step(rows, i, 0).signum();
      BigInteger sequence = step(rows, i, 3);
      if (sequence.signum() <= 0
          || seconds < 0
          || (seconds == 0 && step(rows, i, 1).signum() < 0)) {
        return false;
      }
      sharesSeconds |= seconds == 0;
      singleSteps += sequence.equals(BigInteger.ONE) ? 1 : 0;
    }
    return sharesSeconds
        || (2 * singleSteps >= rows.size() - 1
            && rows.stream().allMatch(VillasRows::hasSmallOffset));
  }

  private static boolean hasSmallOffset(List<String> row) {
    BigDecimal offset = Numbers.parseExact(row.get(2).replace(',', '.'));
    return offset == null || offset.abs().compareTo(BigDecimal.ONE) < 0;
  }

  private static BigInteger step(List<List<String>> rows, int row, int cell) {
    BigInteger before = whole(rows.get(row - 1), cell);
    BigInteger after = whole(rows.get(row), cell);
    return before == null || after == null ? BigInteger.ZERO : after.subtract(before);
  }

  private static @Nullable BigInteger whole(List<String> row, int cell) {
    return Numbers.parseWhole(Cells.at(row, cell).replace(',', '.').replace('\u2212', '-'));
  }
}
