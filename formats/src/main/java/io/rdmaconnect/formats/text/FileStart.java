package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.text.Lookahead.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file up to its first row, and decides whether the columns are the format's usual ones.
 */
final class FileStart {
  /** The header's lines may stand again further down. */
  record Table(RowParser rows, char separator, List<String> headerTexts) {}

  private final Lookahead lines;
  private final Layout layout;
  private final FileOptions options;
  private List<String> skippedHeader = List.of();

  FileStart(Lookahead lines, Layout layout, FileOptions options) {
    this.lines = lines;
    this.layout = layout;
    this.options = options;
  }

  static FormatException notHuman() {
    return new FormatException(
        "It has the seconds, nanoseconds, offset and sequence of csv, and is not villas.human. Name the format csv.");
  }

  Table read(boolean skipFirstLine) throws IOException {
    skip(skipFirstLine);
    Preamble preamble = Preamble.read(lines, layout);
    Line row = preamble.row();
    Preamble.Above header = preamble.headerLine();
    boolean isUsual = row == null ? header == null : isUsual(preamble, row);
    if (row != null) {
      lines.pointAt(row);
    }
    Columns columns = isUsual ? usualColumns(preamble) : planner(preamble).plan();
    if (!isUsual && header != null) {
      lines.pointAt(header.line());
    }
    var rows = new RowParser(columns, layout.signals(), options, true);
    if (row != null) {
      warnOfIdleOptions(columns);
      preamble.putBackRows(!isUsual);
      if (!isUsual && header != null) {
        warnOfRival(header, preamble.rivalHeader());
      }
    }
    return new Table(rows, preamble.separator(), isUsual ? List.of() : preamble.headerTexts());
  }

  private void skip(boolean firstLine) throws IOException {
    Line line = lines.next();
    while (line != null && line.number() <= options.skipLines()) {
      line = lines.next();
    }
    if (line != null && firstLine) {
      skippedHeader =
          line.text().contains("\0") ? List.of() : layout.split(line.text(), Cells.BLANKS);
    } else if (line != null) {
      lines.putBack(List.of(line));
    }
  }

  private ColumnPlanner planner(Preamble preamble) {
    return new ColumnPlanner(preamble.header(), preamble.cells(), layout.signals(), options);
  }

  private Columns usualColumns(Preamble preamble) {
    return preamble.row() == null || (options.columns().isEmpty() && options.sampleRate().isEmpty())
        ? Columns.of(layout.usual())
        : new ColumnPlanner(Header.NONE, preamble.cells(), layout.signals(), options)
            .startingWith(layout.usual());
  }

  private boolean isUsual(Preamble preamble, Line line) throws IOException {
    if (preamble.hasKnownHeader() || !options.timeColumn().isEmpty()) {
      return false;
    }
    List<String> row = preamble.cells();
    Header header = preamble.header();
    Preamble.Above above = preamble.headerLine();
    int spare = header.headings().size() - Cells.filled(row);
    boolean isStamp = row.getFirst().endsWith(")") || row.getFirst().endsWith(")F");
    boolean isTitle = above != null && !above.isComment();
    boolean namesTime = header.pace() != null || header.timeColumns().size() == 1;
    if (isStamp && !layout.hasStamps()) {
      lines.pointAt(line);
      throw new FormatException(
          "It starts with a time and a sequence in one cell. If it is villas.human, name that format.");
    }
    if (!isStamp
        && ((isTitle && spare == 0 && Cells.filled(row) > 1)
            || (namesTime && spare >= 0 && !VillasRows.isPadded(row)))) {
      return false;
    }
    if (!layout.hasStamps()) {
      return VillasRows.isCertain(row)
          || (options.sampleRate().isEmpty() && (saysUsual(row) || rowsShowIt(preamble, 1)));
    }
    // Whole seconds and blanks are villas.human too, so that takes more than one row to tell.
    boolean isSpaced = preamble.separator() == '\t' || preamble.separator() == Cells.BLANKS;
    if (VillasRows.isPadded(row)
        || (VillasRows.couldBe(row)
            && !(isSpaced && row.getFirst().contains("."))
            && (VillasRows.isCertain(row) || rowsShowIt(preamble, isSpaced ? 2 : 1)))) {
      lines.pointAt(line);
      throw notHuman();
    }
    return true;
  }

  /** To skip a header of other names, with skip_first_line, is to say that the order is usual. */
  private boolean saysUsual(List<String> row) {
    return Cells.filled(skippedHeader) == Cells.filled(row)
        && VillasRows.couldBe(row)
        && Header.of(skippedHeader, List.of()).timeColumns().size() != 1;
  }

  private boolean rowsShowIt(Preamble preamble, int fewestRows) throws IOException {
    if (!VillasRows.couldBe(preamble.cells())) {
      return false;
    }
    List<List<String>> rows = new ArrayList<>();
    try (Lookahead.Peek ahead = lines.peek()) {
      for (Line line; rows.size() < VillasRows.ENOUGH && (line = ahead.next()) != null; ) {
        if (layout.comment(line.text()) == null) {
          List<String> cells = layout.split(line.text(), preamble.separator());
          if (Cells.lookLikeSample(cells, preamble.separator())) {
            rows.add(List.copyOf(cells.subList(0, Math.min(cells.size(), 4))));
          }
        }
      }
    }
    return rows.size() >= fewestRows && VillasRows.show(rows);
  }

  private void warnOfRival(Preamble.Above header, Preamble.@Nullable Above rival) {
    if (rival != null) {
      long taken = header.line().number();
      options.warn(
          "Line %d is taken as the header. If line %d is the header, give --skip-lines %d."
              .formatted(taken, rival.line().number(), taken));
    }
  }

  private void warnOfIdleOptions(Columns columns) {
    for (String flag :
        List.of(FileOptions.TIME_UNIT, FileOptions.TIME_ZONE, FileOptions.TIME_FORMAT)) {
      if (options.flags().contains(flag) && !columns.roles().contains(Role.TIME)) {
        options.warn(
            flag + " has no effect on this file's columns. --time-column names one for it.");
      }
    }
  }
}
