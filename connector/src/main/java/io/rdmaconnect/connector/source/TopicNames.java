package io.rdmaconnect.connector.source;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills {@code ${stream}} in a topic's name, so that Kafka takes the result whatever a peer sent.
 */
final class TopicNames {
  private static final String PLACEHOLDER = "${stream}";
  private static final int MAX_LENGTH = 249;
  private static final int HASH_LENGTH = 9;
  private static final int MAX_REMEMBERED = 65_536;
  private static final Pattern ILLEGAL = Pattern.compile("[^a-zA-Z0-9._-]");

  /** Kafka refuses a topic that differs from another only in dots and underscores. */
  private final Map<String, String> firstSpellings = new HashMap<>();

  static @Nullable String faultIn(String template) {
    String example = template.replace(PLACEHOLDER, "x");
    if (ILLEGAL.matcher(example).find() || example.equals(".") || example.equals("..")) {
      return "A topic's name has only letters, digits, '.', '_', '-' and ${stream}.";
    }
    return example.length() > MAX_LENGTH ? "A topic's name has at most 249 characters." : null;
  }

  String resolve(String template, String stream) {
    if (!template.contains(PLACEHOLDER)) {
      return template;
    }
    String legal = ILLEGAL.matcher(stream).replaceAll("_");
    // Kafka's own topics start with an underscore, and "." and ".." are refused.
    boolean leads = template.startsWith(PLACEHOLDER);
    if (legal.isEmpty() || (leads && (legal.startsWith("_") || legal.startsWith(".")))) {
      legal = "stream" + legal;
    }
    String topic = template.replace(PLACEHOLDER, legal);
    if (topic.equals("..")) {
      topic = "._";
    }
    if (topic.length() > MAX_LENGTH) {
      topic = topic.substring(0, MAX_LENGTH - HASH_LENGTH) + "-%08x".formatted(topic.hashCode());
    }
    String unified = topic.replace('.', '_');
    if (firstSpellings.size() < MAX_REMEMBERED) {
      firstSpellings.putIfAbsent(unified, topic);
    }
    return firstSpellings.getOrDefault(unified, topic);
  }
}
