package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.text.Lookahead.Line;
import java.io.IOException;
import java.util.List;

/**
 * Tells a setting such as {@code Units,sec} from a header. Each has one of VILLASnode's column
 * names, but under a setting the table's own header still follows.
 */
final class SettingLine {
  private SettingLine() {}

  /** Looks as far as the first line that starts with a number, and puts back what it has read. */
  static boolean is(Line line, Lookahead lines, Layout layout) throws IOException {
    boolean hasMoreSettings = false;
    int headerWidth = 0;
    try (Lookahead.Peek ahead = lines.peek()) {
      for (Line next; (next = ahead.next()) != null; ) {
        String comment = layout.comment(next.text());
        // Under such a header, the lines so far may be the rows of an earlier table.
        if (next.text().equals(line.text())
            || layout.knownNames(comment == null ? next.text() : comment) >= 2) {
          return false;
        }
        List<String> cells = comment == null ? layout.split(next.text(), Cells.BLANKS) : List.of();
        int width = Cells.filled(cells);
        if (Cells.isNumber(Cells.firstFilled(cells))) {
          int ownWidth = Cells.filled(layout.split(line.text(), Cells.BLANKS));
          return headerWidth >= width && (hasMoreSettings || ownWidth < width);
        } else if (Cells.hasNumbers(cells)) {
          hasMoreSettings = true;
          headerWidth = 0;
        } else {
          headerWidth = Math.max(headerWidth, width);
        }
      }
      return false;
    }
  }
}
