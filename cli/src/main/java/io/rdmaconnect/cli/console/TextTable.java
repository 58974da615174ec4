package io.rdmaconnect.cli.console;

import io.rdmaconnect.common.SafeText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows in aligned columns, for a terminal. */
public final class TextTable {
  private static final int MAX_CELL_CHARS = 400;

  private final List<List<String>> rows = new ArrayList<>();

  public TextTable add(Object... cells) {
    rows.add(
        Stream.of(cells).map(cell -> SafeText.shorten(cell.toString(), MAX_CELL_CHARS)).toList());
    return this;
  }

  @Override
  public String toString() {
    Map<Integer, Integer> widths = new HashMap<>();
    rows.forEach(
        row ->
            IntStream.range(0, row.size())
                .forEach(i -> widths.merge(i, row.get(i).length(), Math::max)));
    var text = new StringBuilder();
    for (List<String> row : rows) {
      var line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        line.append(row.get(i)).repeat(' ', widths.getOrDefault(i, 0) - row.get(i).length() + 2);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
