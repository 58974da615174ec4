package io.rdmaconnect.connector.sink;

import static io.rdmaconnect.connector.sink.SinkWorker.P0;
import static io.rdmaconnect.connector.sink.SinkWorker.P1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.connector.worker.WorkerView;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;

/** A wake-up in the middle of a rebalance makes the worker skip {@code open}. */
class SinkWakingTest {
  private final Semaphore wakeUps = new Semaphore(0);
  private final Consumer<?, ?> consumer =
      new MockConsumer<byte[], byte[]>("none") {
        @Override
        public synchronized void wakeup() {
          wakeUps.release();
        }

        @Override
        public synchronized long position(TopicPartition partition) {
          return 0;
        }
      };
  private final WorkerView view =
      new WorkerView() {
        @Override
        public Optional<Consumer<?, ?>> consumer() {
          return Optional.of(consumer);
        }
      };

  /** Has the name of the worker's method, and returns whether it was woken in time. */
  private boolean pollConsumer(long millis) throws InterruptedException {
    return wakeUps.tryAcquire(millis, TimeUnit.MILLISECONDS);
  }

  @Test
  void aPollThatSleepsTooLongIsWokenOnlyWhileTheTaskHasPartitions() throws InterruptedException {
    var task = new RdmaSinkTask(_ -> new FakeOutbound(), _ -> view);
    try (var worker = new SinkWorker(new SinkWorker.Topic(), task)) {
      assertThat(pollConsumer(1800)).as("woken before the first assignment").isFalse();

      worker.assign(P0);
      assertThat(pollConsumer(60_000)).as("woken with a partition").isTrue();

      worker.revoke(P0);
      assertThat(pollConsumer(1800)).as("woken between two assignments").isFalse();
    }
  }

  @Test
  void recordsOfAPartitionThatWasNeverOpenedFailTheTask() {
    try (var worker = SinkWorker.on(new FakeOutbound(), new SinkWorker.Topic().fill(P1, 1))) {
      worker.assignWithoutOpening(P1);

      assertThatThrownBy(worker::poll)
          .isInstanceOf(ConnectException.class)
          .hasMessageContainingAll("t-1", "Restart the task");
    }
  }
}
