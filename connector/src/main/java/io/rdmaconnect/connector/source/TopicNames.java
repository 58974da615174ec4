package io.rdmaconnect.connector.source;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills {@code ${stream}} in a topic's name, so that Kafka takes the result whatever a peer sent.
 */
final class TopicNames {
  private static final String PLACEHOLDER = "${stream}";
  private static final int MAX_LENGTH = 249;
  private static final int HASH_LENGTH = 9;
  private static final Pattern ILLEGAL = Pattern.compile("[^a-zA-Z0-9._-]");

  private TopicNames() {}

  static @Nullable String faultIn(String template) {
    String example = template.replace(PLACEHOLDER, "x");
    if (ILLEGAL.matcher(example).find() || example.equals(".") || example.equals("..")) {
      return "A topic's name has only letters, digits, '.', '_', '-' and ${stream}.";
    }
    return example.length() > MAX_LENGTH ? "A topic's name has at most 249 characters." : null;
  }

  static String resolve(String template, String stream) {
    if (!template.contains(PLACEHOLDER)) {
      return template;
    }
    String legal = legal(stream);
    // Kafka's own topics start with an underscore.
    if (legal.isEmpty() || (template.startsWith(PLACEHOLDER) && legal.startsWith("_"))) {
      legal = "stream" + legal;
    }
    String topic = template.replace(PLACEHOLDER, legal);
    if (topic.length() > MAX_LENGTH) {
      topic = topic.substring(0, MAX_LENGTH - HASH_LENGTH) + "-%08x".formatted(topic.hashCode());
    }
    return topic;
  }

  /**
   * Kafka refuses a topic that differs from another only in dots and underscores. So only an IPv4
   * address keeps its dots, and nothing else may look like one.
   */
  private static String legal(String stream) {
    if (stream.matches("[0-9]+([.][0-9]+){3}")) {
      return stream;
    }
    String legal = ILLEGAL.matcher(stream).replaceAll("_").replace('.', '_');
    return legal.matches("[0-9]+(_[0-9]+){3}") ? legal.replace('_', '-') : legal;
  }
}
