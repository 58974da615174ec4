package io.rdmaconnect.formats.text;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.Lines;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the samples in delimited text as people save it: under titles and a header, among comments
 * and empty rows, and with any usual separator. A line that might be a sample is never passed over.
 */
final class DelimitedTextReader implements SampleReader {
  /** What the format and its options say about the text. A null separator is to be found. */
  record Layout(
      Columns usual, @Nullable Character separator, String commentPrefix, Signals signals) {}

  private static final int MAX_TITLE_LINES = 100;

  private final Lines lines;
  private final Layout layout;
  private final boolean isFile;
  private boolean skipFirstLine;
  private RowParser rows;
  private char separator = Cells.BLANKS;
  private boolean hasHeader;
  private boolean hasSample;
  private int valuesPerRow = -1;
  private int titleLines;
  private String title = "";

  /** A message, unlike a file, has no titles, and its rows may differ in length. */
  DelimitedTextReader(Lines lines, Layout layout, boolean isFile, boolean skipFirstLine) {
    this.lines = lines;
    this.layout = layout;
    this.isFile = isFile;
    this.skipFirstLine = skipFirstLine;
    this.rows = new RowParser(layout.usual(), layout.signals());
  }

  @Override
  public boolean read(Sample into) throws IOException {
    for (String line; titleLines <= MAX_TITLE_LINES && (line = lines.next()) != null; ) {
      if (skipFirstLine) {
        skipFirstLine = false;
      } else if (readLine(line, into)) {
        return true;
      }
    }
    if (titleLines > MAX_TITLE_LINES || (titleLines > 0 && !hasSample && !hasHeader)) {
      throw new FormatException(
          SafeText.quote(title)
              + " is no sample, nor is any other line so far. Check the format and the separator.");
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
    String text = line.stripLeading();
    int quote = text.startsWith("\"") ? 1 : 0;
    if (text.startsWith(layout.commentPrefix(), quote)) {
      readHeader(text.substring(0, quote) + text.substring(quote + 1).stripLeading(), 2);
      return false;
    }
    char used = separatorOf(line);
    List<String> cells = Cells.split(line, used);
    if (Cells.filled(cells) == 0) {
      return false;
    }
    if (!looksLikeSample(cells, used)) {
      if (readHeader(line, hasSample || used == Cells.BLANKS ? 2 : 1)) {
        return false;
      } else if (isFile
          && !hasSample
          && !(hasHeader && cells.stream().anyMatch(CellParser::looksNumeric))) {
        titleLines++;
        title = line;
        return false;
      }
    }
    readRow(cells, used, into);
    return true;
  }

  /** The separator that was given, else the last one if this line has it, else this line's own. */
  private char separatorOf(String line) {
    if (layout.separator() != null) {
      return layout.separator();
    }
    return separator != Cells.BLANKS && line.indexOf(separator) >= 0
        ? separator
        : Cells.findSeparator(line);
  }

  private static boolean looksLikeSample(List<String> cells, char separator) {
    if (separator != Cells.BLANKS && CellParser.looksNumeric(cells.getFirst())) {
      return true;
    }
    return 2 * cells.stream().filter(CellParser::looksNumeric).count()
        > cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  private boolean readHeader(String line, int leastKnown) {
    char used = layout.separator() != null ? layout.separator() : Cells.findSeparator(line);
    List<String> cells = Cells.split(line, used);
    Columns columns = Columns.fromHeader(cells);
    // A sentence may use the words too, but not as its first two.
    boolean prose =
        used == Cells.BLANKS
            && columns.role(0) != Columns.Role.STAMP
            && (columns.role(0) == Columns.Role.VALUE || columns.role(1) == Columns.Role.VALUE);
    if (columns.known() < leastKnown
        || prose
        || (columns.known() < 2 && cells.stream().anyMatch(CellParser::looksNumeric))) {
      return false;
    }
    rows = new RowParser(columns.keepOnly(layout.signals()), layout.signals());
    separator = used;
    hasHeader = true;
    valuesPerRow = -1;
    return true;
  }

  private void readRow(List<String> cells, char used, Sample into) {
    if (!hasSample
        && !hasHeader
        && titleLines > 0
        && Cells.filled(cells) > 1
        && Cells.filled(Cells.split(title, used)) == Cells.filled(cells)) {
      throw new FormatException(
          ("The header above it, %s, has no column such as secs, nsecs or sequence. Name those columns, or set"
                  + " format.skip_first_line if they are in the format's usual order.")
              .formatted(SafeText.quote(title)));
    }
    rows.parse(cells, used, into);
    if (isFile && valuesPerRow >= 0 && into.size() != valuesPerRow) {
      throw new FormatException(
          "It has %d values, and the rows before it have %d. Mend the row, or put a new header above it."
              .formatted(into.size(), valuesPerRow));
    }
    separator = used;
    hasSample = true;
    valuesPerRow = into.size();
  }
}
