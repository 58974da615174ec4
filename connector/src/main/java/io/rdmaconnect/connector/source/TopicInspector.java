package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.config.TaskId;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks Kafka about topics, with the producer's credentials. It connects only when first asked, and
 * gives no answer if Kafka is slow or does not allow the question. Any thread may use it.
 */
final class TopicInspector implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TopicInspector.class);
  private static final int WAIT_MILLIS = 3000;

  private final Map<String, Object> settings = new HashMap<>();
  private @Nullable Admin admin;

  TopicInspector(TaskId task, Map<String, String> connection) {
    settings.putAll(connection);
    settings.put(AdminClientConfig.CLIENT_ID_CONFIG, "rdma-inspector-" + task);
  }

  /** The topic's {@code max.message.bytes}, or for a missing one the limit that it would get. */
  Optional<Long> maxMessageBytes(String topic, boolean missingGetsDefault) {
    return admin()
        .flatMap(
            kafka -> {
              var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
              KafkaFuture<Long> limit = number(kafka, resource, "max.message.bytes");
              return missingGetsDefault && isUnknownTopic(limit)
                  ? brokerLimit(kafka)
                  : await(limit);
            });
  }

  /** Those of these topics that are known not to exist. */
  List<String> missing(Collection<String> topics) {
    return admin().stream()
        .flatMap(kafka -> kafka.describeTopics(topics).topicNameValues().entrySet().stream())
        .takeWhile(answer -> isAnswered(answer.getValue()))
        .filter(answer -> isUnknownTopic(answer.getValue()))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  private static Optional<Long> brokerLimit(Admin kafka) {
    return await(kafka.describeCluster().nodes())
        .flatMap(nodes -> nodes.stream().findFirst())
        .map(node -> new ConfigResource(ConfigResource.Type.BROKER, node.idString()))
        .flatMap(broker -> await(number(kafka, broker, "message.max.bytes")));
  }

  private static KafkaFuture<Long> number(Admin kafka, ConfigResource resource, String key) {
    return kafka
        .describeConfigs(List.of(resource))
        .all()
        .thenApply(all -> Long.parseLong(all.values().iterator().next().get(key).value()));
  }

  private static boolean isAnswered(KafkaFuture<?> answer) {
    return await(answer).isPresent() || answer.isDone();
  }

  private static boolean isUnknownTopic(KafkaFuture<?> answer) {
    return isAnswered(answer)
        && answer.isCompletedExceptionally()
        && answer.toCompletionStage().toCompletableFuture().exceptionNow()
            instanceof UnknownTopicOrPartitionException;
  }

  private static <T> Optional<T> await(KafkaFuture<T> answer) {
    try {
      return Optional.of(answer.get(WAIT_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      LOG.debug("Kafka gave no answer about a topic.", e);
    }
    return Optional.empty();
  }

  private synchronized Optional<Admin> admin() {
    if (admin == null && settings.containsKey(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG)) {
      try {
        admin = Admin.create(settings);
      } catch (KafkaException e) {
        LOG.debug("Cannot connect to Kafka to ask about topics.", e);
      }
    }
    return Optional.ofNullable(admin);
  }

  @Override
  public synchronized void close() {
    settings.clear();
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }
}
