package io.rdmaconnect.formats;

import java.util.ArrayList;
import java.util.List;

/** Cuts a line of a table into cells, as spreadsheets quote them. */
final class Cells {
  /** Stands for any run of spaces and tabs. */
  static final char BLANKS = ' ';

  private static final String SEPARATORS = ",;\t|";

  private Cells() {}

  /** The first usual separator outside quotes, or {@link #BLANKS} if there is none. */
  static char findSeparator(String line) {
    boolean quoted = false;
    for (int i = line.length() - line.stripLeading().length(); i < line.length(); i++) {
      char c = line.charAt(i);
      quoted ^= c == '"';
      if (!quoted && SEPARATORS.indexOf(c) >= 0) {
        return c;
      }
    }
    return BLANKS;
  }

  /** The cells, without their quotes and the blanks around them. */
  static List<String> split(String line, char separator) {
    List<String> cells = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int i = 0; i <= line.length(); i++) {
      boolean last = i == line.length();
      char c = last ? separator : line.charAt(i);
      quoted ^= c == '"';
      if (last || (!quoted && (c == separator || (separator == BLANKS && c == '\t')))) {
        if (i > start || separator != BLANKS) {
          cells.add(unquote(line.substring(start, i).strip()));
        }
        start = i + 1;
        if (cells.size() > 2 * Sample.MAX_VALUES) {
          throw SignalSyntax.tooMany();
        }
      }
    }
    return cells;
  }

  private static String unquote(String cell) {
    return cell.length() >= 2 && cell.startsWith("\"") && cell.endsWith("\"")
        ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"").strip()
        : cell;
  }

  /** How many cells there are, not counting empty ones at the end. */
  static int filled(List<String> cells) {
    int count = cells.size();
    while (count > 0 && cells.get(count - 1).isEmpty()) {
      count--;
    }
    return count;
  }

  static String quoteIfNeeded(String text, char separator) {
    boolean plain = text.chars().noneMatch(c -> c == separator || c == '"');
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
