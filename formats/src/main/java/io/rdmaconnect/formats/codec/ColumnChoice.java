package io.rdmaconnect.formats.codec;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the columns that a user names. */
public final class ColumnChoice {
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  private ColumnChoice() {}

  /** The places, from 0 and in the user's order, of names, numbers, ranges and starred prefixes. */
  public static List<Integer> find(String flag, List<String> entries, List<String> names) {
    List<Integer> places = new ArrayList<>();
    for (String entry : entries) {
      List<Integer> found = placesOf(flag, entry, names);
      if (found.isEmpty()) {
        throw new FormatException(
            "%s has %s, and the file has no such column. Give a number from 1 to %d%s."
                .formatted(
                    flag,
                    SafeText.quote(entry),
                    names.size(),
                    names.stream().allMatch(String::isEmpty)
                        ? ""
                        : ", or a name: "
                            + SafeText.shorten(
                                String.join(", ", names.subList(0, Math.min(names.size(), 50))),
                                200)));
      }
      places.addAll(found);
      if (places.size() > Sample.MAX_VALUES) {
        throw new FormatException(flag + " has more than 65535 columns. Give fewer.");
      }
    }
    return places;
  }

  private static List<Integer> placesOf(String flag, String entry, List<String> names) {
    Matcher range = RANGE.matcher(entry);
    if (range.matches()) {
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      return first < 1 || last > names.size()
          ? List.of()
          : IntStream.range(first - 1, last).boxed().toList();
    }
    List<Integer> found = matching(names, entry::equals);
    if (found.isEmpty() && entry.endsWith("*")) {
      return matching(names, name -> name.startsWith(entry.substring(0, entry.length() - 1)));
    }
    found = found.isEmpty() ? matching(names, entry::equalsIgnoreCase) : found;
    if (found.size() > 1) {
      throw new FormatException(
          "Columns %d and %d are both named %s. Give %s a number."
              .formatted(found.get(0) + 1, found.get(1) + 1, SafeText.quote(entry), flag));
    }
    return found;
  }

  private static List<Integer> matching(List<String> names, Predicate<String> test) {
    return IntStream.range(0, names.size()).filter(i -> test.test(names.get(i))).boxed().toList();
  }
}
