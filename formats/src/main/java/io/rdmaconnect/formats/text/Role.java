package io.rdmaconnect.formats.text;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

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
  /** A time as people write it. */
  TIME,
  /** The day of a {@link #TIME} that has only the hour. */
  DATE,
  /** A column to pass over: a data frame's nameless index, or one that is no signal. */
  MARGIN,
  VALUE;

  /** The first four columns of VILLASnode's {@code csv}. */
  static final List<Role> VILLAS = List.of(SECONDS, NANOSECONDS, OFFSET, SEQUENCE);

  private static final List<Role> RENAMED_TIME = List.of(VALUE, VALUE, OFFSET, SEQUENCE);

  /** The roles that VILLASnode's names and ours give. The first column with a name has its role. */
  static List<Role> byName(List<Heading> headings) {
    List<Role> roles = new ArrayList<>();
    Set<Role> taken = EnumSet.noneOf(Role.class);
    for (Heading heading : headings) {
      boolean timeIsComplete = taken.contains(STAMP) || taken.containsAll(VILLAS);
      Role role = timeIsComplete ? VALUE : named(heading);
      if (heading.name().isEmpty() && taken.isEmpty()) {
        roles.add(MARGIN);
      } else {
        roles.add(taken.add(role) ? role : VALUE);
      }
    }
    if (roles.size() >= 4
        && roles.subList(0, 4).equals(RENAMED_TIME)
        && !taken.contains(SECONDS)
        && !taken.contains(ORIGIN_NANOS)) {
      roles.set(0, SECONDS);
      roles.set(1, NANOSECONDS);
    }
    return roles;
  }

  private static Role named(Heading heading) {
    String word = heading.lowerName().replace(' ', '_');
    return switch (word) {
      case "secs", "sec", "seconds" -> SECONDS;
      case "nsecs", "nsec", "nanoseconds" -> NANOSECONDS;
      case "origin_ns" -> ORIGIN_NANOS;
      case "sequence", "seq" -> SEQUENCE;
      case "offset" -> OFFSET;
      case "received_ns" -> RECEIVED;
      default -> word.startsWith("seconds.nanoseconds") ? STAMP : VALUE;
    };
  }

  /** How many columns have a role of their own. A stamp is two in one. */
  static long known(List<Role> roles) {
    return roles.stream().filter(Role::isKnown).count() + (roles.contains(STAMP) ? 1 : 0);
  }

  boolean isKnown() {
    return this != VALUE && this != MARGIN;
  }

  boolean isTime() {
    return switch (this) {
      case SECONDS, NANOSECONDS, ORIGIN_NANOS, STAMP, TIME, DATE -> true;
      default -> false;
    };
  }
}
