package io.rdmaconnect.formats.text;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.codec.Lines;
import io.rdmaconnect.formats.text.Lookahead.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines above a file's first row, and finds the header among them. A line that might be a
 * sample is put back, so it is never passed over.
 */
final class Preamble {
  /** A title or a comment, without a comment's prefix. */
  record Above(Line line, String text, boolean isComment) {}

  private static final int MAX_TITLES = 100;
  private static final int MAX_KEPT_COMMENTS = 16;
  private static final Pattern NUMBER_START = Pattern.compile("[-+\u2212]?[.,]?\\p{Nd}");
  private static final Pattern CHANNEL_NUMBER = Pattern.compile("\\d{1,3}");

  private final Lookahead lines;
  private final Layout layout;
  private final List<Above> above = new ArrayList<>();
  private int titles;

  /** The last header with VILLASnode's names or ours. */
  private @Nullable Above known;

  private @Nullable Line row;
  private List<String> cells = List.of();
  private char separator = Cells.BLANKS;
  private int header = -1;

  private Preamble(Lookahead lines, Layout layout) {
    this.lines = lines;
    this.layout = layout;
  }

  static Preamble read(Lookahead lines, Layout layout) throws IOException {
    var preamble = new Preamble(lines, layout);
    preamble.scan();
    if (preamble.row == null) {
      preamble.findRowAmongTitles();
    }
    preamble.header = preamble.findHeader();
    return preamble;
  }

  /** The first line that is surely a row, or null if the file has none. */
  @Nullable Line row() {
    return row;
  }

  List<String> cells() {
    return cells;
  }

  char separator() {
    return separator;
  }

  @Nullable Above headerLine() {
    return header < 0 ? null : above.get(header);
  }

  boolean hasKnownHeader() {
    return known != null && known.equals(headerLine());
  }

  /** A line that could as well be the header, under one with only one of VILLASnode's names. */
  @Nullable Above rivalHeader() {
    if (known == null || !hasKnownHeader() || layout.knownNames(known.text()) > 1) {
      return null;
    }
    int rival = lastIndex(i -> i > header && isTitle(i) && isText(i) && !isUnits(i) && fitsRow(i));
    return rival < 0 || above.get(rival).text().equals(known.text()) ? null : above.get(rival);
  }

  Header header() {
    return header < 0 ? Header.NONE : headerAt(header);
  }

  /** The header and the lines under it, which may stand again further down. Put back rows first. */
  List<String> headerTexts() {
    return above.stream()
        .skip(header < 0 ? above.size() : header)
        .map(each -> each.line().text().strip())
        .toList();
  }

  /** Puts back the titles that may be damaged rows: any with numbers, under a header in use. */
  void putBackRows(boolean usesHeader) {
    int first = above.size();
    if (usesHeader && header >= 0) {
      first = firstIndex(header + 1, this::mayBeRow);
    } else {
      for (int i = first - 1; i >= 0 && (!isTitle(i) || resemblesRow(i)); i--) {
        first = i;
      }
    }
    List<Above> rows = above.subList(first, above.size());
    lines.putBack(rows.stream().map(Above::line).toList());
    rows.clear();
  }

  /** A row such as "0.5 s,230 V" has no number, but it starts like one. */
  private boolean mayBeRow(int index) {
    return isTitle(index)
        && (!isText(index)
            || (known == null
                && NUMBER_START.matcher(Cells.firstFilled(cellsAt(index))).lookingAt()));
  }

  private boolean resemblesRow(int index) {
    List<String> own = cellsAt(index);
    return Cells.areMostlyNumbers(own) || (Cells.hasNumbers(own) && Cells.filled(own) == width());
  }

  private void scan() throws IOException {
    for (Line line;
        titles <= MAX_TITLES
            && chars() <= Lines.MAX_SAMPLE_CHARS
            && (line = lines.next()) != null; ) {
      String comment = layout.comment(line.text());
      if (comment != null) {
        keep(new Above(line, comment, true));
      } else {
        char used = separatorFor(line);
        List<String> own = Cells.split(line.text(), used);
        if (Cells.filled(own) == 0) {
          continue;
        } else if (isRow(line, own, used)) {
          startAt(line);
          lines.putBack(List.of(line));
          return;
        }
        keep(new Above(line, line.text(), false));
      }
    }
  }

  private void keep(Above line) throws IOException {
    long names = layout.knownNames(line.text());
    if (names >= 2) {
      above.clear();
    }
    above.add(line);
    if (names >= 2 || (names == 1 && !line.isComment() && isHeader(line))) {
      known = line;
    } else if (!line.isComment()) {
      titles++;
    }
    // Comments have no limit, so forget the oldest.
    while (above.size() > MAX_TITLES + MAX_KEPT_COMMENTS || chars() > Lines.MAX_SAMPLE_CHARS) {
      int spare = firstIndex(0, this::isSpare);
      if (spare == above.size()) {
        return;
      }
      above.remove(spare);
    }
  }

  /** For the line that was kept last. Only the first header is looked past, to bound the work. */
  private boolean isHeader(Above line) throws IOException {
    return !isUnits(above.size() - 1)
        && (known != null || !SettingLine.is(line.line(), lines, layout));
  }

  private long chars() {
    return above.stream().mapToLong(each -> each.text().length()).sum();
  }

  private boolean isSpare(int index) {
    Above line = above.get(index);
    return !line.equals(known) && (line.isComment() || layout.knownNames(line.text()) > 0);
  }

  /** A header's separator goes before a row's own, which may be a decimal comma. */
  private char separatorFor(Line line) {
    Above last = known != null ? known : above.isEmpty() ? null : above.getLast();
    char its = last == null ? Cells.BLANKS : layout.separatorOf(last.text(), Cells.BLANKS);
    return layout.separatorOf(line.text(), its == ',' && known == null ? Cells.BLANKS : its);
  }

  private boolean isRow(Line line, List<String> own, char used) throws IOException {
    if (known != null) {
      return Cells.lookLikeSample(own, used)
          || (own.stream().anyMatch(CellParser::looksNumeric)
              && layout.knownNames(line.text()) == 0);
    }
    String first = Cells.firstFilled(own);
    if (TimeParser.looksLikeDate(first)) {
      // A title may start with a date too, but the line under it then does not.
      return Cells.filled(own) > 1
          && ((Cells.filled(own) > 2 && Cells.areMostlyNumbers(own)) || nextHasDate(used));
    }
    return Cells.lookLikeSample(own, used)
        && (CellParser.looksNumeric(first) || Character.isDigit(first.charAt(0)));
  }

  private boolean nextHasDate(char used) throws IOException {
    Line next = lines.next();
    if (next == null) {
      return false;
    }
    lines.putBack(List.of(next));
    List<String> own = layout.split(next.text(), used);
    return TimeParser.looksLikeDate(Cells.firstFilled(own))
        && own.stream().skip(1).anyMatch(CellParser::looksNumeric);
  }

  private void startAt(Line line) {
    row = line;
    separator = separatorFor(line);
    cells = Cells.split(line.text(), separator);
  }

  /** Rows that start with a word, such as a device's name, look like titles at first. */
  private void findRowAmongTitles() throws IOException {
    int last = lastIndex(i -> above.get(i).equals(known) || namesTime(i));
    boolean hasHeader = last >= 0;
    int start = firstLike(hasHeader ? last : lastIndex(i -> isTitle(i) && isText(i)));
    int first = firstIndex(start + 1, this::mayBeRow);
    if (first < above.size() && (hasHeader || Cells.filled(cellsAt(first)) > 1)) {
      List<Above> rows = above.subList(first, above.size());
      Line line = rows.getFirst().line();
      lines.putBack(rows.stream().map(Above::line).toList());
      rows.clear();
      startAt(line);
      return;
    }
    boolean hasEnded = titles <= MAX_TITLES && lines.next() == null;
    boolean endsWithHeader = known != null || lastIndex(i -> isTitle(i) && !isUnits(i)) <= last;
    if (!hasEnded || (titles > 0 && !(hasHeader && endsWithHeader))) {
      Above title = above.get(Math.max(0, lastIndex(this::isTitle)));
      lines.pointAt(title.line());
      throw new FormatException(
          SafeText.quote(title.text())
              + " is no sample, nor is any other line so far. Check the format and the separator."
              + (hasEnded ? "" : " To pass over this much text, give --skip-lines."));
    }
  }

  private int findHeader() {
    int lastKnown = lastIndex(i -> above.get(i).equals(known));
    if (known != null && layout.knownNames(known.text()) >= 2) {
      return lastKnown;
    }
    // The header is most often among the lines of plain text just above the row.
    int settings = lastIndex(i -> isTitle(i) && !isText(i));
    int timed = lastIndex(i -> namesTime(i) && (i > lastKnown) && (known == null || isTitle(i)));
    if (timed > settings || known != null) {
      return firstLike(Math.max(timed, lastKnown));
    }
    int named = lastIndex(i -> i > settings && isTitle(i) && !isUnits(i) && spansRow(i));
    if (named >= 0 || timed >= 0) {
      return named >= 0 ? named : firstLike(timed);
    }
    int last = above.size() - 1;
    return last >= 0 && separator != Cells.BLANKS && !isTitle(last) && fitsRow(last) && isText(last)
        ? last
        : -1;
  }

  private boolean namesTime(int index) {
    return !isUnits(index)
        && (isText(index) || hasChannelNumbers(index))
        && (isTitle(index) ? Cells.filled(cellsAt(index)) > 1 || fitsRow(index) : fitsRow(index))
        && headerAt(index).givesTime();
  }

  private boolean hasChannelNumbers(int index) {
    return fitsRow(index)
        && cellsAt(index).stream()
            .allMatch(cell -> !Cells.isNumber(cell) || CHANNEL_NUMBER.matcher(cell).matches());
  }

  /** Whether a line is a row of units that could be taken for the header above it. */
  private boolean isUnits(int index) {
    if (index == 0 || isTitle(index) != isTitle(index - 1)) {
      return false;
    }
    List<String> own = cellsAt(index);
    List<String> names = cellsAt(index - 1);
    if (Header.hasPace(names) && !CellParser.looksNumeric(Cells.firstFilled(own))) {
      return Header.of(names, own).pace() != null;
    }
    return Cells.filled(names) >= Math.max(2, Cells.filled(own))
        && own.stream().map(Units::bare).allMatch(cell -> cell.isEmpty() || Units.isCommon(cell))
        && (!Cells.hasNumbers(names) || Header.of(names, own).givesTime());
  }

  private Header headerAt(int index) {
    int next = index + 1;
    boolean hasUnits =
        next < above.size()
            && (isUnits(next)
                || (isTitle(next)
                    && isText(next)
                    && cellsAt(next).stream().map(Units::bare).anyMatch(Units::isCommon)));
    return Header.of(cellsAt(index), hasUnits ? cellsAt(next) : List.of());
  }

  private boolean isTitle(int index) {
    return !above.get(index).isComment();
  }

  private boolean isText(int index) {
    return !Cells.hasNumbers(cellsAt(index)) || isUnits(index);
  }

  private boolean fitsRow(int index) {
    return Cells.filled(cellsAt(index)) == width();
  }

  /** A header may go on past the row, with a column for comments. */
  private boolean spansRow(int index) {
    return fitsRow(index)
        || (separator != Cells.BLANKS && Cells.filled(cellsAt(index)) == width() + 1);
  }

  private int width() {
    return Cells.filled(cells);
  }

  private List<String> cellsAt(int index) {
    Above line = above.get(index);
    char used = layout.separatorOf(line.text(), line.equals(known) ? Cells.BLANKS : separator);
    List<String> own = Cells.split(line.text(), used);
    return used == Cells.BLANKS ? Cells.joinUnits(own) : own;
  }

  /** Where a header is repeated, the rows start under the first. */
  private int firstLike(int index) {
    return index < 0
        ? index
        : firstIndex(0, i -> above.get(i).text().equals(above.get(index).text()));
  }

  /** The size if there is none. */
  private int firstIndex(int from, IntPredicate test) {
    int index = from;
    while (index < above.size() && !test.test(index)) {
      index++;
    }
    return index;
  }

  /** Minus 1 if there is none. */
  private int lastIndex(IntPredicate test) {
    int index = above.size() - 1;
    while (index >= 0 && !test.test(index)) {
      index--;
    }
    return index;
  }
}
