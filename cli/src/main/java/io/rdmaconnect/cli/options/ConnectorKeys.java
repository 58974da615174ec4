package io.rdmaconnect.cli.options;

import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.transport.LinkKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The names of the connectors' keys, to tell a real one from a slip of the finger. */
public final class ConnectorKeys {
  /** The keys of the connectors' Kafka side, which mean nothing to a link's other end. */
  public static final List<String> KAFKA_SIDE =
      List.of(
          "topic",
          "topics",
          "error.topic",
          "samples.per.record",
          "samples.linger.ms",
          "key.type",
          "header.type",
          "poll.max.records",
          "max.unconfirmed.records",
          "format.converter",
          "sink.resume");

  private static final int MAX_EDIT_DISTANCE = 2;

  private ConnectorKeys() {}

  public static boolean isKnown(String key) {
    return LinkKey.named(key).isPresent()
        || FormatKey.named(key).isPresent()
        || KAFKA_SIDE.contains(key)
        || key.startsWith("format.converter.");
  }

  /** The key that an unknown one was probably meant to be. */
  public static Optional<String> nearest(String unknown) {
    String plain = unknown.toLowerCase(Locale.ROOT).replaceAll("[_-]", ".");
    return all().stream()
        .filter(key -> key.equals("rdma." + plain) || editDistance(plain, key) <= MAX_EDIT_DISTANCE)
        .min(Comparator.comparingInt(key -> editDistance(plain, key)));
  }

  /** The cause and remedy for an unknown key. */
  public static String explainUnknown(String key) {
    return key
        + " is not a key of the connectors. "
        + nearest(key)
            .map(near -> "Did you mean " + near + "?")
            .orElse("The config reference lists them.");
  }

  private static List<String> all() {
    List<String> keys = new ArrayList<>(KAFKA_SIDE);
    for (LinkKey key : LinkKey.values()) {
      keys.add(key.key());
    }
    for (FormatKey key : FormatKey.values()) {
      keys.add(key.key());
    }
    return keys;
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
