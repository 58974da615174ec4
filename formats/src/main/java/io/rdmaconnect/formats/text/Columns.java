package io.rdmaconnect.formats.text;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each cell of a row holds.
 *
 * @param values in the order of a sample. With none, every cell after the roles is a value
 * @param timeUnit what the header says of the {@link Role#TIME} column
 * @param pace gives the time where no column does
 * @param isShared whether rows with no sequence belong to another stream
 */
record Columns(
    List<Role> roles,
    List<Value> values,
    int fewestCells,
    int mostCells,
    String timeUnit,
    @Nullable Pace pace,
    boolean isShared) {
  record Value(int cell, Heading heading) {}

  /** Sample n is at {@code startNanos + n * stepNanos}. */
  record Pace(BigDecimal startNanos, BigDecimal stepNanos) {}

  /** Columns with no names. All after these hold values. */
  static Columns of(List<Role> roles) {
    return new Columns(roles, List.of(), roles.size(), Integer.MAX_VALUE, "", null, false);
  }

  /** Empty if no value has a name. */
  List<String> valueNames() {
    List<String> names = values.stream().map(value -> value.heading().name()).toList();
    return names.stream().allMatch(String::isEmpty) ? List.of() : names;
  }
}
