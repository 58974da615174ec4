package io.rdmaconnect.formats.text;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.ValueOrder;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the rows under one header into samples. */
final class RowParser {
  private static final Pattern STAMP =
      Pattern.compile(
          "(\\d{1,18})(?:[.,](\\d{1,9}))?(?:[-+][\\d.,]++(?:[eE][-+]?\\d++)?)?(?:\\((\\d++)\\))?[Ff]?");

  private static final char TYPESET_MINUS = '\u2212';

  private final Columns columns;
  private final CellParser numbers;
  private final ValueOrder order;

  RowParser(Columns columns, Signals signals) {
    this.columns = columns;
    this.numbers = new CellParser(signals);
    this.order = new ValueOrder(signals);
    order.learn(columns.valueNames());
  }

  void parse(List<String> cells, char separator, Sample into) {
    // An empty cell under a name is a missing value; past the names it is a stray separator.
    int count = Math.max(Cells.filled(cells), Math.min(cells.size(), columns.roles().size()));
    if (count < columns.required()) {
      throw new FormatException(
          "It has %d cells, and a sample needs at least %d. Check the format and the separator."
              .formatted(count, columns.required()));
    }
    if (!columns.valueNames().isEmpty() && count > columns.roles().size()) {
      throw new FormatException(
          "It has %d cells, and the header has %d. Check for a decimal comma or a stray cell."
              .formatted(count, columns.roles().size()));
    }
    numbers.setSeparator(separator);
    long seconds = 0;
    long nanos = 0;
    boolean timed = false;
    for (int i = 0; i < count; i++) {
      String cell = cells.get(i).replace(TYPESET_MINUS, '-');
      switch (columns.role(i)) {
        case VALUE -> numbers.addValue(cell, order.signalAt(into.size()), into);
        case SECONDS -> {
          seconds = CellParser.whole(cell, "The column secs", false);
          timed = true;
        }
        case NANOSECONDS -> {
          nanos = CellParser.whole(cell, "The column nsecs", false);
          timed = true;
        }
        case ORIGIN_NANOS -> into.setOriginNanos(CellParser.whole(cell, "origin_ns", false));
        case SEQUENCE -> readSequence(cell, into);
        case STAMP -> readStamp(cell, into);
        case OFFSET, RECEIVED, MARGIN -> {}
      }
    }
    if (timed) {
      into.setOrigin(seconds, nanos);
    }
    order.apply(into);
  }

  /** The header's signals, in the order in which samples have them. */
  Signals signals() {
    return order.ordered(columns.signals());
  }

  private static void readSequence(@Nullable String cell, Sample into) {
    // VILLASnode writes nan for a sequence that it does not know.
    if (cell != null && !cell.equalsIgnoreCase("nan")) {
      into.setSequence(CellParser.whole(cell, "The sequence", true));
    }
  }

  private static void readStamp(String cell, Sample into) {
    Matcher stamp = STAMP.matcher(cell);
    if (!stamp.matches()) {
      throw new FormatException(
          SafeText.quote(cell)
              + " is not a time such as 1700000000.000000005(7). Check the format.");
    }
    String fraction = Objects.requireNonNullElse(stamp.group(2), "");
    into.setOrigin(
        Long.parseLong(stamp.group(1)),
        Long.parseLong(fraction + "0".repeat(9 - fraction.length())));
    readSequence(stamp.group(3), into);
  }
}
