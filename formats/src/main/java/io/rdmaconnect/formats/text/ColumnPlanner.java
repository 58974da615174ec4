package io.rdmaconnect.formats.text;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.ColumnChoice;
import io.rdmaconnect.formats.codec.Nanos;
import io.rdmaconnect.formats.codec.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Settles what each column holds, from the header, the first row and the user's options. */
final class ColumnPlanner {
  private static final Set<String> NOTES =
      Set.of("comment", "comments", "note", "notes", "remark", "remarks");

  private static final String STREAM_SEQUENCE = ".sequence";

  private final Header header;
  private final List<String> row;
  private final Signals signals;
  private final FileOptions options;
  private final Set<String> signalNames;
  private final List<Heading> headings;
  private final List<Role> roles;

  /** Whether the header has VILLASnode's names or ours, whose rows may stop short of it. */
  private final boolean isKnown;

  private boolean isShared;

  /** The row is empty if none has been seen. */
  ColumnPlanner(Header header, List<String> row, Signals signals, FileOptions options) {
    this.header = header;
    this.row = row;
    this.signals = signals;
    this.options = options;
    signalNames =
        signals.list().stream()
            .map(signal -> signal.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    headings = new ArrayList<>(header.headings());
    roles = Role.byName(headings);
    isKnown = roles.stream().anyMatch(role -> role.isKnown() && role != Role.OFFSET);
    if (headings.isEmpty()) {
      headings.addAll(Collections.nCopies(Cells.filled(row), Heading.NONE));
      roles.addAll(Collections.nCopies(headings.size(), Role.VALUE));
    }
  }

  /** Goes by VILLASnode's names and ours alone, as a message does. */
  Columns byKnownNames() {
    return finish(valueCells(), true);
  }

  /** Takes the first columns as a format's own. */
  Columns startingWith(List<Role> first) {
    if (roles.size() < first.size()) {
      throw new FormatException(
          "It has %d cells, and a sample needs at least %d. Check the format and the separator."
              .formatted(roles.size(), first.size()));
    }
    Collections.fill(roles, Role.VALUE);
    Collections.copy(roles, first);
    return finish(chosenCells(), true);
  }

  Columns plan() {
    String given = options.timeColumn();
    if (given.equalsIgnoreCase("villas")) {
      return startingWith(Role.VILLAS);
    }
    readExportedTable();
    if (!given.isEmpty()) {
      useGivenTime(given);
    } else if (!roles.contains(Role.STAMP) && !roles.contains(Role.ORIGIN_NANOS)) {
      findTime();
    }
    if (!isKnown) {
      roles.replaceAll(role -> role == Role.OFFSET ? Role.VALUE : role);
    }
    if (header.pace() != null && headings.getFirst().unit().equalsIgnoreCase("sequence")) {
      roles.set(0, roles.getFirst() == Role.TIME ? Role.TIME : Role.SEQUENCE);
    }
    findDate();
    return finish(chosenCells(), isKnown);
  }

  /** In what {@code export} writes, time repeats origin_ns, and a signal may have any name. */
  private void readExportedTable() {
    if (roles.indexOf(Role.ORIGIN_NANOS) != 1 || !headings.getFirst().lowerName().equals("time")) {
      return;
    }
    String third = headings.size() > 2 ? headings.get(2).lowerName() : "";
    isShared = third.endsWith(STREAM_SEQUENCE);
    if (isShared || third.equals("sequence")) {
      Collections.fill(roles.subList(isShared ? 2 : 3, roles.size()), Role.VALUE);
    }
    if (!isSignal(0)) {
      roles.set(0, Role.MARGIN);
    }
  }

  /** Whether the user's list of signals has a place for a column that is named like time. */
  private boolean isSignal(int cell) {
    return (signals.isNamed() && signalNames.contains(headings.get(cell).lowerName()))
        || (isKnown && signals.size() == Collections.frequency(roles, Role.VALUE));
  }

  private void useGivenTime(String given) {
    roles.replaceAll(role -> role.isTime() ? Role.MARGIN : role);
    if (!given.equalsIgnoreCase("none")) {
      roles.set(find(FileOptions.TIME_COLUMN, List.of(given)).getFirst(), Role.TIME);
    }
  }

  private void findTime() {
    int seconds = roles.indexOf(Role.SECONDS);
    int nanos = roles.indexOf(Role.NANOSECONDS);
    if (seconds >= 0 && nanos >= 0) {
      return;
    }
    List<Integer> named = header.timeColumns().stream().filter(cell -> !isSignal(cell)).toList();
    if (nanos >= 0 && named.size() == 1) {
      roles.set(named.getFirst(), Role.SECONDS);
    } else if (seconds >= 0 || nanos >= 0) {
      roles.set(Math.max(seconds, nanos), Role.TIME);
    } else if (named.size() > 1) {
      throw new FormatException(
          "Both %s and %s are named like time. Say which it is, as with --time-column %d."
              .formatted(nameOf(named.get(0)), nameOf(named.get(1)), named.get(0) + 1));
    } else if (named.size() == 1) {
      roles.set(named.getFirst(), Role.TIME);
      roles.replaceAll(role -> role == Role.OFFSET ? Role.VALUE : role);
    } else if (!roles.isEmpty() && TimeParser.looksLikeDate(Cells.at(row, 0))) {
      roles.set(0, Role.TIME);
    } else if (!isKnown && header.pace() == null && options.sampleRate().isEmpty()) {
      throw noTime();
    }
  }

  private FormatException noTime() {
    int first = IntStream.range(0, row.size()).filter(i -> !row.get(i).isEmpty()).min().orElse(0);
    BigDecimal number = Numbers.parseExact(Cells.at(row, first));
    String unit = number == null ? "s" : Units.likelyFor(number);
    String names = headings.stream().limit(20).map(Heading::name).collect(Collectors.joining(","));
    // Empty columns at the left would be refused next.
    int last = Cells.filled(row);
    boolean hasMargin = first > 0 && roles.getFirst() != Role.MARGIN;
    return new FormatException(
        "%s Give --time-column %d%s%s if that column is the time, %sor --sample-rate HZ%s if no column is.%s"
            .formatted(
                header.headings().isEmpty()
                    ? "No header says what the columns hold."
                    : "The header above it, " + SafeText.quote(names) + ", names no time column.",
                first + 1,
                unit.equals("s") ? "" : " --time-unit " + unit,
                hasMargin ? columnsFlag(first + 2, last) : "",
                VillasRows.couldBe(row)
                    ? "--time-column villas if the first four are VILLASnode's seconds, nanoseconds, offset and sequence, "
                    : "",
                hasMargin ? columnsFlag(first + 1, last) : "",
                Cells.areMostlyNumbers(row) ? "" : " If this line is a title, give --skip-lines."));
  }

  private static String columnsFlag(int first, int last) {
    return first > last ? "" : " --columns " + first + (first < last ? "-" + last : "");
  }

  /** Loggers often write the day and the hour apart. */
  private void findDate() {
    int time = roles.indexOf(Role.TIME);
    if (time < 0 || !TimeParser.looksLikeHour(Cells.at(row, time))) {
      return;
    }
    IntStream.range(0, roles.size())
        .filter(cell -> roles.get(cell) == Role.VALUE && headings.get(cell).isDate())
        .findFirst()
        .ifPresent(cell -> roles.set(cell, Role.DATE));
  }

  private List<Integer> chosenCells() {
    List<Integer> cells =
        options.columns().isEmpty() ? valueCells() : find(FileOptions.COLUMNS, options.columns());
    if (isShared) {
      return ofOneStream(cells);
    }
    return options.columns().isEmpty() ? cells.stream().filter(c -> !isNote(c)).toList() : cells;
  }

  private boolean isNote(int cell) {
    String name = headings.get(cell).lowerName();
    boolean isNote =
        !isKnown
            && NOTES.contains(name)
            && !signalNames.contains(name)
            && !CellParser.looksNumeric(Cells.at(row, cell));
    if (isNote) {
      options.warn("The column " + nameOf(cell) + " is taken as text, and passed over.");
    }
    return isNote;
  }

  /** Each stream of an exported table has a sequence, and then its signals. */
  private List<Integer> ofOneStream(List<Integer> cells) {
    List<Integer> starts =
        IntStream.range(2, headings.size())
            .filter(cell -> headings.get(cell).lowerName().endsWith(STREAM_SEQUENCE))
            .boxed()
            .toList();
    int lowest = cells.stream().min(Integer::compare).orElse(0);
    int highest = cells.stream().max(Integer::compare).orElse(0);
    int start = starts.reversed().stream().filter(cell -> cell <= lowest).findFirst().orElse(2);
    if (starts.stream().anyMatch(cell -> cell > start && cell <= highest)) {
      String name = headings.get(start).name();
      throw new FormatException(
          "The table holds %d streams. Pick one, as with --columns %s."
              .formatted(
                  starts.size(),
                  SafeText.quote(name.substring(0, name.lastIndexOf('.') + 1) + "*")));
    }
    roles.set(start, Role.SEQUENCE);
    return cells.stream().filter(cell -> cell != start).toList();
  }

  /** If every signal has a column, the other columns are passed over: notes, for example. */
  private List<Integer> valueCells() {
    List<Integer> all =
        IntStream.range(0, roles.size()).filter(i -> roles.get(i) == Role.VALUE).boxed().toList();
    if (signalNames.isEmpty()
        || !all.stream()
            .map(this::lowerName)
            .collect(Collectors.toSet())
            .containsAll(signalNames)) {
      return all;
    }
    // Keep signalN: if a list such as 3f is too short, that is a mistake to report.
    return all.stream()
        .filter(
            cell ->
                signalNames.contains(lowerName(cell))
                    || (!signals.isNamed() && lowerName(cell).matches("signal\\d+")))
        .toList();
  }

  private Columns finish(List<Integer> cells, boolean mayStopShort) {
    boolean hasTime = roles.stream().anyMatch(Role::isTime);
    if (hasTime && options.sampleRate().isPresent()) {
      throw new FormatException(
          "The file has times of its own. Leave out --sample-rate, or add --time-column none.");
    }
    boolean isChosen = !options.columns().isEmpty();
    int fewest = roles.size();
    while (fewest > 0 && !roles.get(fewest - 1).isKnown()) {
      fewest--;
    }
    if (isChosen || !mayStopShort) {
      fewest = Math.max(fewest, cells.stream().max(Integer::compare).orElse(-1) + 1);
    }
    int time = roles.indexOf(Role.TIME);
    Columns.Pace pace =
        options
            .sampleRate()
            .map(rate -> new Columns.Pace(BigDecimal.ZERO, Nanos.periodOf(rate)))
            .orElse(header.pace());
    boolean isOpen = mayStopShort && cells.isEmpty();
    return new Columns(
        List.copyOf(roles),
        cells.stream().map(cell -> new Columns.Value(cell, headingOf(cell))).toList(),
        fewest,
        isOpen ? Integer.MAX_VALUE : Math.max(roles.size(), isChosen ? Cells.filled(row) : 0),
        time < 0 ? "" : headings.get(time).timeUnit(),
        hasTime ? null : pace,
        isShared);
  }

  /** A column goes by its name as the header spells it, or by its name without the unit. */
  private List<Integer> find(String flag, List<String> entries) {
    return ColumnChoice.find(
        flag,
        entries.stream().map(entry -> parted(Heading.of(entry)).name()).toList(),
        IntStream.range(0, headings.size()).mapToObj(cell -> headingOf(cell).name()).toList());
  }

  private Heading headingOf(int cell) {
    return parted(headings.get(cell));
  }

  /** Where we or VILLASnode wrote the header, parentheses are part of a name. */
  private Heading parted(Heading heading) {
    return isKnown ? heading : heading.withUnitInParentheses();
  }

  private String lowerName(int cell) {
    return headingOf(cell).lowerName();
  }

  private String nameOf(int cell) {
    return SafeText.quote(headings.get(cell).name());
  }
}
