package io.rdmaconnect.cli.export;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/**
 * Gives a name that is taken a number. Case does not tell names apart, as in SQL and on some disks.
 */
final class UniqueNames {
  private final Set<String> taken = new HashSet<>();

  String claim(String wanted) {
    String name = wanted;
    for (int number = 2; !taken.add(name.toLowerCase(Locale.ROOT)); number++) {
      name = wanted + "_" + number;
    }
    return name;
  }
}
