package io.rdmaconnect.cli.up;

import io.rdmaconnect.common.SafeText;
import java.io.IOException;
import java.time.Duration;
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
import org.apache.kafka.common.TopicPartition;

/**
 * Ends the transactions that a crash left open, since a worker cannot read its offsets past one.
 *
 * <p>A dead worker's would stay open until its timeout. A commit that the broker died in may stay
 * open for ever: Kafka 4.4 can call it complete while its partitions have no leader, and then never
 * marks them. The sender may have been told that those samples are safe, so it must not be aborted.
 */
final class Transactions {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int REQUEST_MILLIS = 5000;

  private record Transaction(String id, TransactionDescription told) {}

  private final Ports ports;
  private final String group;
  private final Consumer<String> say;
  private boolean isSettling;
  private long startedNanos;

  /** The group is the worker's, which is part of each of its transactional ids. */
  Transactions(Ports ports, String group, Consumer<String> say) {
    this.ports = ports;
    this.group = group;
    this.say = say;
  }

  /** Call it while no worker runs, until it returns true. */
  boolean settle() {
    if (!ports.brokerListens()) {
      isSettling = false;
      return false;
    }
    startedNanos = isSettling ? startedNanos : System.nanoTime();
    String obstacle = tryToSettle();
    isSettling = !obstacle.isEmpty() && System.nanoTime() - startedNanos < PATIENCE.toNanos();
    if (!obstacle.isEmpty() && !isSettling) {
      say.accept(
          obstacle
              + " The worker and readers may wait behind it. Kafka's kafka-transactions.sh finds and aborts a hanging transaction.");
    }
    return !isSettling;
  }

  /** What is left to do, or empty. */
  private String tryToSettle() {
    Map<String, Object> settings =
        Map.of(
            AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, ports.bootstrapServer(),
            AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, REQUEST_MILLIS,
            AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, REQUEST_MILLIS);
    try (Admin admin = Admin.create(settings)) {
      List<TopicPartition> open = endOpenOnes(admin);
      return open.isEmpty()
          ? ""
          : "Cannot end the transaction in " + SafeText.shorten(open.toString(), 300) + ".";
    } catch (ExecutionException | IOException e) {
      return "Cannot end the transaction that a crash may have left open: " + e.getMessage();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return "Stopped before it was known whether a transaction is open.";
    }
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
        if (producer.currentTransactionStartOffset().isEmpty()
            || (known != null && !isTheWorkers(known.id()))) {
          continue;
        }
        open.add(partition.getKey());
        if (known != null) {
          end(admin, known, partition.getKey(), producer);
        }
      }
    }
    return open;
  }

  private void end(Admin admin, Transaction known, TopicPartition partition, ProducerState producer)
      throws ExecutionException, InterruptedException, IOException {
    TransactionState state = known.told().state();
    boolean isCommitted = state == TransactionState.COMPLETE_COMMIT;
    if (state == TransactionState.ONGOING) {
      admin.fenceProducers(List.of(known.id())).all().get();
    } else if ((isCommitted || state == TransactionState.COMPLETE_ABORT)
        // Each transaction's end raises the epoch, so this outcome is that of the open one.
        && known.told().producerEpoch() == producer.producerEpoch() + 1) {
      TransactionMarker.write(Ports.address(ports.kafka), partition, producer, isCommitted);
      say.accept("Finished a transaction that the crash left open in " + partition + ".");
    }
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
