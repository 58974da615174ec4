package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.config.ConnectorKey;
import java.util.regex.Pattern;

/** Replaces {@code ${stream}} in a topic's name. The result is legal whatever name a peer sent. */
final class TopicNames {
  private static final String PLACEHOLDER = ConnectorKey.STREAM_PLACEHOLDER;
  private static final int MAX_LENGTH = ConnectorKey.MAX_TOPIC_LENGTH;
  private static final int HASH_LENGTH = 9;
  private static final Pattern ILLEGAL = Pattern.compile("[^a-zA-Z0-9._-]");

  private TopicNames() {}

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
