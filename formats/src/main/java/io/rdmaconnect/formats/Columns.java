package io.rdmaconnect.formats;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Which cell of a row holds what: a header's word, or a format's usual order. */
record Columns(List<Role> roles, List<String> valueNames) {
  /** What a column holds. */
  enum Role {
    SECONDS,
    NANOSECONDS,
    ORIGIN_NANOS,
    SEQUENCE,
    OFFSET,
    RECEIVED,
    /** The time and sequence of {@code villas.human}, in one cell. */
    STAMP,
    /** A nameless column before the table, such as a data frame's index. */
    MARGIN,
    VALUE
  }

  /** The first four columns of {@code csv}. */
  static final List<Role> USUAL =
      List.of(Role.SECONDS, Role.NANOSECONDS, Role.OFFSET, Role.SEQUENCE);

  private static final List<Role> RENAMED_TIME =
      List.of(Role.VALUE, Role.VALUE, Role.OFFSET, Role.SEQUENCE);

  private static final Pattern UNIT = Pattern.compile("\\s*+\\[[^\\[\\]]*+]$");
  private static final int MAX_NAME_CHARS = 1024;

  /** Columns with no names. All after these hold values. */
  static Columns of(Role... roles) {
    return new Columns(List.of(roles), List.of());
  }

  /** Reads a header. The first column with a role's name has that role. */
  static Columns fromHeader(List<String> cells) {
    List<Role> roles = new ArrayList<>();
    Set<Role> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String cell : cells.subList(0, Cells.filled(cells))) {
      String name = cell.length() > MAX_NAME_CHARS ? cell : UNIT.matcher(cell).replaceFirst("");
      boolean timeIsComplete = taken.contains(Role.STAMP) || taken.containsAll(USUAL);
      Role role = timeIsComplete ? Role.VALUE : roleOf(name);
      if (name.isEmpty() && taken.isEmpty() && names.isEmpty()) {
        role = Role.MARGIN;
      } else if (role == Role.VALUE || !taken.add(role)) {
        role = Role.VALUE;
        names.add(name);
      }
      roles.add(role);
    }
    if (roles.size() >= 4
        && roles.subList(0, 4).equals(RENAMED_TIME)
        && !taken.contains(Role.SECONDS)
        && !taken.contains(Role.ORIGIN_NANOS)) {
      roles.set(0, Role.SECONDS);
      roles.set(1, Role.NANOSECONDS);
      names.subList(0, 2).clear();
    }
    return new Columns(roles, names);
  }

  private static Role roleOf(String name) {
    String word = name.toLowerCase(Locale.ROOT).replace(' ', '_');
    return switch (word) {
      case "secs", "sec", "seconds" -> Role.SECONDS;
      case "nsecs", "nsec", "nanoseconds" -> Role.NANOSECONDS;
      case "origin_ns" -> Role.ORIGIN_NANOS;
      case "sequence", "seq" -> Role.SEQUENCE;
      case "offset" -> Role.OFFSET;
      case "received_ns" -> Role.RECEIVED;
      default -> word.startsWith("seconds.nanoseconds") ? Role.STAMP : Role.VALUE;
    };
  }

  Role role(int cell) {
    return cell < roles.size() ? roles.get(cell) : Role.VALUE;
  }

  /** How many columns are known by their names. A stamp is two in one. */
  long known() {
    return roles.stream().filter(role -> role != Role.VALUE && role != Role.MARGIN).count()
        + (roles.contains(Role.STAMP) ? 1 : 0);
  }

  /** How many cells a row needs to reach its last column that is not a value. */
  int required() {
    int count = roles.size();
    while (count > 0 && roles.get(count - 1) == Role.VALUE) {
      count--;
    }
    return count;
  }
}
