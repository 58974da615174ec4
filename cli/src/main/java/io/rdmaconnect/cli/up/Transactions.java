package io.rdmaconnect.cli.up;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.common.SafeText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Ends the transactions that a crash left open, since a worker cannot read its offsets past one.
 *
 * <p>A dead worker's would stay open until its timeout. A commit that the broker died in may stay
 * open for ever: Kafka 4.4 can call it complete while its partitions have no leader, and then never
 * marks them. The sender may have been told that those samples are safe, so it must not be aborted.
 */
final class Transactions {
  private static final int MAX_LOOKS = 200;
  private static final int REQUEST_MILLIS = 5000;

  private record Transaction(String id, TransactionDescription told) {}

  private final Ports ports;
  private final String group;
  private final Map<String, Object> settings;
  private final Consumer<String> say;
  private final RateLimitedLog delays;
  private int looks;

  /** The worker's settings say how to reach the broker, and which transactional ids are its own. */
  Transactions(Ports ports, Map<String, String> worker, Consumer<String> say) {
    this.ports = ports;
    this.say = say;
    delays = new RateLimitedLog(say);
    group = worker.getOrDefault("group.id", "");
    settings = new HashMap<>(worker);
    settings.put(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, ports.bootstrapServer());
    settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, REQUEST_MILLIS);
    settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, REQUEST_MILLIS);
  }

  /** Call it while no worker runs, until it returns true. */
  boolean settle() {
    if (!ports.brokerListens()) {
      return false;
    }
    try (Admin admin = Admin.create(settings)) {
      List<TopicPartition> open = endOpenOnes(admin);
      if (open.isEmpty()) {
        looks = 0;
        return true;
      }
      return givesUp("It is open in " + SafeText.shorten(open.toString(), 300) + ".");
    } catch (ExecutionException | IOException | KafkaException e) {
      if (e.getCause() instanceof RetriableException passing) {
        // A worker that started now could give an open commit the outcome of its next transaction.
        delays.warn(
            () ->
                "The worker waits for the broker to tell of its transactions. "
                    + passing.getMessage());
        return false;
      }
      return givesUp(String.valueOf(e.getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private boolean givesUp(String cause) {
    looks = (looks + 1) % MAX_LOOKS;
    if (looks == 0) {
      say.accept(
          "Cannot end a transaction that a crash may have left open. %s The worker and readers may wait behind it. Kafka's kafka-transactions.sh can abort it, which drops its samples: copy the data folder first."
              .formatted(cause));
    }
    return looks == 0;
  }

  /** Returns the partitions that had one. The next look shows whether it has ended. */
  private List<TopicPartition> endOpenOnes(Admin admin)
      throws ExecutionException, InterruptedException, IOException {
    // The coordinator is asked first, so what it calls complete had time to reach its partitions.
    Map<Long, Transaction> byProducer = transactions(admin);
    List<TopicPartition> open = new ArrayList<>();
    for (var partition : admin.describeProducers(partitions(admin)).all().get().entrySet()) {
      for (ProducerState producer : partition.getValue().activeProducers()) {
        Transaction known = byProducer.get(producer.producerId());
        if (producer.currentTransactionStartOffset().isPresent()
            && (known == null || end(admin, known, partition.getKey(), producer))) {
          open.add(partition.getKey());
        }
      }
    }
    return open;
  }

  /** Returns false for one that another program may still be at work in. */
  private boolean end(
      Admin admin, Transaction known, TopicPartition partition, ProducerState producer)
      throws ExecutionException, InterruptedException, IOException {
    TransactionState state = known.told().state();
    boolean isCommitted = state == TransactionState.COMPLETE_COMMIT;
    if (state == TransactionState.ONGOING && isTheWorkers(known.id())) {
      admin.fenceProducers(List.of(known.id())).all().get();
    } else if ((isCommitted || state == TransactionState.COMPLETE_ABORT)
        // Each transaction's end raises the epoch, so this outcome is that of the open one.
        && known.told().producerEpoch() == producer.producerEpoch() + 1) {
      TransactionMarker.write(Ports.address(ports.kafka), partition, producer, isCommitted);
      say.accept("Finished a transaction that the crash left open in " + partition + ".");
      return true;
    }
    return isTheWorkers(known.id());
  }

  private boolean isTheWorkers(String transactionalId) {
    return transactionalId.startsWith(group + "-")
        || transactionalId.equals("connect-cluster-" + group);
  }

  private static Map<Long, Transaction> transactions(Admin admin)
      throws ExecutionException, InterruptedException {
    List<String> ids =
        admin.listTransactions().all().get().stream()
            .map(TransactionListing::transactionalId)
            .toList();
    Map<Long, Transaction> byProducer = new HashMap<>();
    admin
        .describeTransactions(ids)
        .all()
        .get()
        .forEach((id, told) -> byProducer.put(told.producerId(), new Transaction(id, told)));
    return byProducer;
  }

  private static List<TopicPartition> partitions(Admin admin)
      throws ExecutionException, InterruptedException {
    List<TopicPartition> partitions = new ArrayList<>();
    for (TopicDescription topic :
        admin.describeTopics(admin.listTopics().names().get()).allTopicNames().get().values()) {
      topic
          .partitions()
          .forEach(each -> partitions.add(new TopicPartition(topic.name(), each.partition())));
    }
    return partitions;
  }
}
