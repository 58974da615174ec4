package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.Lines;
import java.io.IOException;
import java.util.List;

/**
 * Reads the rows of delimited text, among comments, empty rows and further headers. A line that
 * might be a sample is never passed over.
 */
final class DelimitedTextReader implements SampleReader {
  private final Lookahead lines;
  private final Layout layout;
  private final FileOptions options;
  private final boolean isFile;
  private final boolean skipFirstLine;
  private RowParser rows;
  private List<String> headerTexts = List.of();
  private char separator = Cells.BLANKS;
  private boolean hasStarted;
  private boolean hasHeader;
  private int valuesPerRow = -1;

  private DelimitedTextReader(
      Lines lines, Layout layout, FileOptions options, boolean isFile, boolean skipFirstLine) {
    this.lines = new Lookahead(lines);
    this.layout = layout;
    this.options = options;
    this.isFile = isFile;
    this.skipFirstLine = skipFirstLine;
    rows = new RowParser(Columns.of(layout.usual()), layout.signals(), options, isFile);
  }

  static DelimitedTextReader ofFile(
      Lines lines, Layout layout, FileOptions options, boolean skipFirstLine) {
    return new DelimitedTextReader(lines, layout, options, true, skipFirstLine);
  }

  /** A message has no titles, its format says what the columns are, and its rows may differ. */
  static DelimitedTextReader ofMessage(Lines lines, Layout layout) {
    return new DelimitedTextReader(lines, layout, FileOptions.NONE, false, false);
  }

  @Override
  public boolean read(Sample into) throws IOException {
    if (isFile && !hasStarted) {
      hasStarted = true;
      FileStart.Table table = new FileStart(lines, layout, options).read(skipFirstLine);
      rows = table.rows();
      separator = table.separator();
      headerTexts = table.headerTexts();
    }
    for (Lookahead.Line line; (line = lines.next()) != null; ) {
      if (readLine(line.text(), into)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String position() {
    return lines.position();
  }

  @Override
  public Signals signals() {
    return rows.signals();
  }

  private boolean readLine(String line, Sample into) {
    String comment = layout.comment(line);
    if (comment != null) {
      readHeader(comment, 2);
      return false;
    }
    char used = layout.separatorOf(line, separator);
    List<String> cells = Cells.split(line, used);
    if (Cells.filled(cells) == 0
        || (!Cells.lookLikeSample(cells, used) && readHeader(line, hasStarted ? 2 : 1))
        || headerTexts.contains(line.strip())) {
      return false;
    }
    if (!isFile && !hasHeader && layout.hasStamps() && VillasRows.isPadded(cells)) {
      throw FileStart.notHuman();
    }
    if (!rows.parse(cells, used, into)) {
      return false;
    }
    if (isFile && valuesPerRow >= 0 && into.size() != valuesPerRow) {
      throw new FormatException(
          "It has %d values, and the rows before it have %d. Mend the row, or put a new header above it."
              .formatted(into.size(), valuesPerRow));
    }
    separator = used;
    hasStarted = true;
    valuesPerRow = into.size();
    return true;
  }

  private boolean readHeader(String line, int leastKnown) {
    if (layout.knownNames(line) < leastKnown) {
      return false;
    }
    separator = layout.separatorOf(line, Cells.BLANKS);
    Header header = Header.of(Cells.split(line, separator), List.of());
    var planner = new ColumnPlanner(header, List.of(), layout.signals(), options);
    Columns columns = isFile ? planner.plan() : planner.byKnownNames();
    rows = new RowParser(columns, layout.signals(), options, isFile);
    hasHeader = true;
    valuesPerRow = -1;
    return true;
  }
}
