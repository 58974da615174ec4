package io.rdmaconnect.formats.text;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.FileSignals;
import io.rdmaconnect.formats.codec.Nanos;
import io.rdmaconnect.formats.codec.ValueOrder;
import java.math.BigDecimal;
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
  private final FileOptions options;
  private final boolean isFile;
  private final CellParser numbers;
  private final ValueOrder order;
  private final @Nullable TimeParser times;
  private final @Nullable String missing;
  private long rows;

  RowParser(Columns columns, Signals signals, FileOptions options, boolean isFile) {
    this.columns = columns;
    this.options = options;
    this.isFile = isFile;
    numbers = new CellParser(signals);
    order = new ValueOrder(signals);
    times =
        columns.roles().contains(Role.TIME)
            ? new TimeParser(columns.timeUnit(), options, numbers)
            : null;
    missing = options.missing().orElse(null);
    if (signals.isNamed() || options.columns().isEmpty()) {
      order.learn(columns.valueNames());
    }
  }

  /** Returns false for a row of another stream. */
  boolean parse(List<String> cells, char separator, Sample into) {
    // An empty cell under a name is a missing value; past the names it is a stray separator.
    int count = Math.max(Cells.filled(cells), Math.min(cells.size(), columns.roles().size()));
    if (columns.isShared() && Cells.at(cells, columns.roles().indexOf(Role.SEQUENCE)).isEmpty()) {
      return false;
    }
    if (count < columns.fewestCells()) {
      throw new FormatException(
          "It has %d cells, and a sample needs at least %d. Mend or remove this row, which starts with %s, or check the format and the separator."
              .formatted(count, columns.fewestCells(), SafeText.quote(Cells.firstFilled(cells))));
    }
    if (count > columns.mostCells()) {
      throw new FormatException(
          "It has %d cells, and the %s has %d. Check for a decimal comma or a stray cell."
              .formatted(
                  count, columns.valueNames().isEmpty() ? "table" : "header", columns.mostCells()));
    }
    numbers.setSeparator(separator);
    readTimeAndSequence(cells, count, into);
    if (columns.values().isEmpty()) {
      for (int cell = columns.roles().size(); cell < count; cell++) {
        addValue(cells, cell, into);
      }
    }
    for (Columns.Value value : columns.values()) {
      if (value.cell() < count) {
        addValue(cells, value.cell(), into);
      }
    }
    order.apply(into);
    return true;
  }

  /** The header's signals, in the order in which samples have them. Text has only floats. */
  Signals signals() {
    if (columns.valueNames().isEmpty()) {
      return Signals.UNDECLARED;
    }
    List<Signal> named =
        columns.values().stream()
            .map(Columns.Value::heading)
            .map(heading -> new Signal(heading.name(), SignalType.FLOAT, heading.unit()))
            .toList();
    return order.ordered(FileSignals.of(named, options));
  }

  private void readTimeAndSequence(List<String> cells, int count, Sample into) {
    String seconds = null;
    String nanos = null;
    String day = "";
    String time = "";
    for (int i = 0; i < Math.min(count, columns.roles().size()); i++) {
      switch (columns.roles().get(i)) {
        case SECONDS -> seconds = cell(cells, i);
        case NANOSECONDS -> nanos = cell(cells, i);
        case ORIGIN_NANOS ->
            into.setOriginNanos(CellParser.whole(cell(cells, i), "origin_ns", false));
        case SEQUENCE -> readSequence(cell(cells, i), into);
        case STAMP -> readStamp(cell(cells, i), into);
        case DATE -> day = cell(cells, i) + " ";
        case TIME -> time = cell(cells, i);
        case VALUE, OFFSET, RECEIVED, MARGIN -> {}
      }
    }
    Columns.Pace pace = columns.pace();
    if (times != null) {
      into.setOriginNanos(times.parse(day + time));
    } else if (pace != null) {
      BigDecimal steps = BigDecimal.valueOf(into.hasSequence() ? into.sequence() : rows++);
      into.setOriginNanos(Nanos.round(pace.startNanos().add(steps.multiply(pace.stepNanos()))));
    } else if (seconds != null || nanos != null) {
      readOrigin(
          Objects.requireNonNullElse(seconds, "0"), Objects.requireNonNullElse(nanos, "0"), into);
    }
  }

  private static String cell(List<String> cells, int index) {
    return cells.get(index).replace(TYPESET_MINUS, '-');
  }

  private void readOrigin(String seconds, String nanos, Sample into) {
    // VILLASnode writes nan for what a sample lacks.
    if (CellParser.isNan(seconds) && CellParser.isNan(nanos)) {
      return;
    }
    try {
      into.setOrigin(
          CellParser.whole(seconds, "The column secs", false),
          CellParser.whole(nanos, "The column nsecs", false));
    } catch (FormatException fault) {
      throw isFile
          ? new FormatException(
              fault.getMessage() + " If one column holds the time, name it with --time-column.")
          : fault;
    }
  }

  private void addValue(List<String> cells, int index, Sample into) {
    String cell = cells.get(index).equals(missing) ? "nan" : cell(cells, index);
    int signal = order.signalAt(into.size());
    try {
      numbers.addValue(cell, signal, into);
    } catch (NumberFormatException notANumber) {
      throw new FormatException(
          "Value %d is %s. Write a number that fits 64 bits, with no unit or grouping, or nan, inf, true, false or 1.5-2i.%s"
              .formatted(
                  signal,
                  cell.isEmpty() ? "empty" : SafeText.quote(cell),
                  isFile
                      ? " To leave out column %d, list the others in --columns. If the value is missing, give --missing %s."
                          .formatted(index + 1, SafeText.quote(cell))
                      : ""));
    }
  }

  private static void readSequence(@Nullable String cell, Sample into) {
    if (cell != null && !CellParser.isNan(cell)) {
      into.setSequence(CellParser.whole(cell, "The sequence", true));
    }
  }

  private void readStamp(String cell, Sample into) {
    Matcher stamp = STAMP.matcher(cell);
    if (!stamp.matches()) {
      throw new FormatException(
          SafeText.quote(cell)
              + " is not a time such as 1700000000.000000005(7). Check the format."
              + (isFile ? " For a time in another form, give --time-column 1." : ""));
    }
    String fraction = Objects.requireNonNullElse(stamp.group(2), "");
    into.setOrigin(
        Long.parseLong(stamp.group(1)),
        Long.parseLong(fraction + "0".repeat(9 - fraction.length())));
    readSequence(stamp.group(3), into);
  }
}
