package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.codec.Nanos;
import io.rdmaconnect.formats.codec.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a header, and the row of units under it, say.
 *
 * @param pace an oscilloscope's, from the columns Start and Increment
 */
record Header(List<Heading> headings, Columns.@Nullable Pace pace) {
  static final Header NONE = new Header(List.of(), null);

  /** The units are empty if the file has no such row. */
  static Header of(List<String> names, List<String> units) {
    int width = Cells.filled(names);
    Columns.Pace pace = hasPace(names) ? paceOf(units, width - 2) : null;
    List<Heading> headings = new ArrayList<>();
    for (int i = 0; i < (pace == null ? width : width - 2); i++) {
      headings.add(Heading.of(names.get(i)).orUnit(Units.bare(Cells.at(units, i))));
    }
    return new Header(headings, pace);
  }

  static boolean hasPace(List<String> names) {
    int width = Cells.filled(names);
    return width > 2
        && names.get(width - 2).equalsIgnoreCase("start")
        && names.get(width - 1).equalsIgnoreCase("increment");
  }

  private static Columns.@Nullable Pace paceOf(List<String> units, int at) {
    BigDecimal start = Numbers.parseExact(Cells.at(units, at));
    BigDecimal step = Numbers.parseExact(Cells.at(units, at + 1));
    return start == null || step == null
        ? null
        : new Columns.Pace(start.multiply(Nanos.SECOND), step.multiply(Nanos.SECOND));
  }

  /** The columns that are named like time. A short name counts only before all other values. */
  List<Integer> timeColumns() {
    List<Role> roles = Role.byName(headings);
    List<Integer> sure =
        IntStream.range(0, headings.size())
            .filter(i -> headings.get(i).isSurelyTime())
            .boxed()
            .toList();
    if (sure.size() > 1 && sure.stream().filter(i -> headings.get(i).isDate()).count() == 1) {
      return sure.stream().filter(i -> !headings.get(i).isDate()).toList();
    }
    int first = roles.indexOf(Role.VALUE);
    return sure.isEmpty() && first >= 0 && headings.get(first).asTime() != null
        ? List.of(first)
        : sure;
  }

  boolean givesTime() {
    return pace != null || !timeColumns().isEmpty();
  }
}
