package io.rdmaconnect.common.config;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The names of the connectors' keys, to tell a real one from a typo. */
public final class KeyNames {
  /** Connect's own key for a sink's topics. */
  private static final String TOPICS = "topics";

  private static final int MAX_EDIT_DISTANCE = 2;

  private final List<String> all;

  /** Takes the keys of the link and of the formats, which are declared in modules above this. */
  public KeyNames(Declared[] linkKeys, Declared[] formatKeys) {
    Stream<Declared> keys =
        Stream.<Declared[]>of(ConnectorKey.values(), linkKeys, formatKeys).flatMap(Stream::of);
    all = Stream.concat(Stream.of(TOPICS), keys.map(key -> key.declaration().name())).toList();
  }

  /** An unknown key may be one of Connect's own, so it is misspelt only if it resembles ours. */
  public boolean isMisspelt(String key) {
    return !isKnown(key) && (key.matches("(rdma|format|samples)\\..*") || nearest(key).isPresent());
  }

  public boolean isKnown(String key) {
    return all.contains(key) || key.startsWith(ConnectorKey.FORMAT_CONVERTER.key() + ".");
  }

  /** The key that an unknown one was probably meant to be. */
  public Optional<String> nearest(String unknown) {
    String plain = unknown.toLowerCase(Locale.ROOT).replaceAll("[_-]", ".");
    return all.stream()
        .filter(key -> key.equals("rdma." + plain) || editDistance(plain, key) <= MAX_EDIT_DISTANCE)
        .min(Comparator.comparingInt(key -> editDistance(plain, key)));
  }

  /** The cause and remedy for an unknown key. */
  public String explainUnknown(String key) {
    return key
        + " is not a key of the connectors. "
        + nearest(key)
            .map(near -> "Did you mean " + near + "?")
            .orElse("The config reference lists them.");
  }

  /** The Levenshtein distance. */
  private static int editDistance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
