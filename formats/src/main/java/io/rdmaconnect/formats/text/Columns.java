package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What each cell of a row holds, according to a header or to the format's usual order. */
record Columns(List<Role> roles, List<String> valueNames, Map<String, String> units) {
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
    /** A column to pass over: a data frame's nameless index, or one that is no signal. */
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
    return new Columns(List.of(roles), List.of(), Map.of());
  }

  /** Reads a header. The first column with a role's name has that role. */
  static Columns fromHeader(List<String> cells) {
    List<Role> roles = new ArrayList<>();
    Set<Role> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    Map<String, String> units = new HashMap<>();
    for (String cell : cells.subList(0, Cells.filled(cells))) {
      String name = cell.length() > MAX_NAME_CHARS ? cell : UNIT.matcher(cell).replaceFirst("");
      boolean timeIsComplete = taken.contains(Role.STAMP) || taken.containsAll(USUAL);
      Role role = timeIsComplete ? Role.VALUE : roleOf(name);
      if (name.isEmpty() && taken.isEmpty() && names.isEmpty()) {
        role = Role.MARGIN;
      } else if (role == Role.VALUE || !taken.add(role)) {
        role = Role.VALUE;
        names.add(name);
        units.put(
            name,
            name.equals(cell)
                ? ""
                : cell.substring(cell.lastIndexOf('[') + 1, cell.length() - 1).strip());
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
    return new Columns(roles, names, units);
  }

  private static Role roleOf(String name) {
    String word = lower(name).replace(' ', '_');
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

  /** If every signal has a column, the same with the others passed over: notes, for example. */
  Columns keepOnly(Signals signals) {
    Set<String> wanted =
        signals.list().stream().map(signal -> lower(signal.name())).collect(Collectors.toSet());
    if (wanted.isEmpty()
        || !valueNames.stream()
            .map(Columns::lower)
            .collect(Collectors.toSet())
            .containsAll(wanted)) {
      return this;
    }
    List<Role> kept = new ArrayList<>(roles);
    List<String> names = new ArrayList<>();
    for (int cell = 0, value = 0; cell < kept.size(); cell++) {
      if (kept.get(cell) == Role.VALUE) {
        String name = valueNames.get(value++);
        // Keep signalN: if a list such as 3f is too short, that is a mistake to report.
        if (wanted.contains(lower(name))
            || (!signals.isNamed() && lower(name).matches("signal\\d+"))) {
          names.add(name);
        } else {
          kept.set(cell, Role.MARGIN);
        }
      }
    }
    return new Columns(kept, names, units);
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Text has no types, so all are floats. */
  Signals signals() {
    return Signals.ofFile(
        valueNames.stream()
            .map(name -> new Signal(name, SignalType.FLOAT, units.getOrDefault(name, "")))
            .toList());
  }

  Role role(int cell) {
    return cell < roles.size() ? roles.get(cell) : Role.VALUE;
  }

  /** How many columns are known by their names. A stamp is two in one. */
  long known() {
    return roles.stream().filter(role -> role != Role.VALUE && role != Role.MARGIN).count()
        + (roles.contains(Role.STAMP) ? 1 : 0);
  }

  /** How many cells a row needs to reach its last column of time or sequence. */
  int required() {
    int count = roles.size();
    while (count > 0
        && (roles.get(count - 1) == Role.VALUE || roles.get(count - 1) == Role.MARGIN)) {
      count--;
    }
    return count;
  }
}
