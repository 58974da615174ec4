package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.Signals;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the format and its keys say about the text.
 *
 * @param usual the columns before the values, where no header names them
 * @param separator null if it is to be found
 */
record Layout(
    List<Role> usual, @Nullable Character separator, String commentPrefix, Signals signals) {
  /** A spreadsheet's error, such as #DIV/0!, where the row's time should be. */
  private static final Pattern ERROR_CELL = Pattern.compile("\"?#(N/A|[A-Z/0]++[!?])\"?[,;\t|]");

  /** The line without its prefix, or null if it is no comment. */
  @Nullable String comment(String line) {
    String text = line.stripLeading();
    int quote = text.startsWith("\"") ? 1 : 0;
    return text.startsWith(commentPrefix, quote) && !ERROR_CELL.matcher(text).lookingAt()
        ? text.substring(0, quote) + text.substring(quote + 1).stripLeading()
        : null;
  }

  /** The separator that was given, else the last one if this line has it, else this line's own. */
  char separatorOf(String line, char last) {
    if (separator != null) {
      return separator;
    }
    return last != Cells.BLANKS && line.indexOf(last) >= 0 ? last : Cells.findSeparator(line);
  }

  List<String> split(String line, char last) {
    return Cells.split(line, separatorOf(line, last));
  }

  /** How many of VILLASnode's column names and ours a line has, or 0 if it is no header. */
  long knownNames(String line) {
    char used = separatorOf(line, Cells.BLANKS);
    List<String> cells = Cells.split(line, used);
    List<Role> roles = Role.byName(Header.of(cells, List.of()).headings());
    long known = Role.known(roles);
    if (known < 2) {
      return used == Cells.BLANKS || cells.stream().anyMatch(CellParser::looksNumeric) ? 0 : known;
    }
    // A sentence may use the words too, but not as its first two.
    boolean prose =
        used == Cells.BLANKS
            && roles.getFirst() != Role.STAMP
            && (roles.get(0) == Role.VALUE || roles.get(1) == Role.VALUE);
    return prose ? 0 : known;
  }

  boolean hasStamps() {
    return usual.contains(Role.STAMP);
  }
}
