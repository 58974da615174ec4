package io.rdmaconnect.connector.avro;

import io.rdmaconnect.connector.avro.registry.RegistryClient;
import io.rdmaconnect.connector.avro.registry.RegistryException;
import io.rdmaconnect.connector.avro.registry.RegistrySettings;
import io.rdmaconnect.connector.worker.RecordHeldError;
import io.rdmaconnect.connector.worker.TaskWatch;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls the registry for a task, and waits out an outage. A RetriableException would not do:
 * Connect retries one only for {@code errors.retry.timeout}, 0 by default, and then drops the
 * record or fails the task.
 */
final class RetryingRegistryClient implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryAvroConverter.class);

  interface Call<T> {
    T on(RegistryClient client) throws InterruptedException;
  }

  private final RegistryClient client;
  private final boolean waits;
  private volatile boolean closed;
  private @Nullable TaskWatch watch;

  RetryingRegistryClient(RegistrySettings settings, boolean waits) {
    this.waits = waits;
    client = new RegistryClient(settings, this::throwIfStopped);
  }

  /**
   * Returns the call's answer, however long that takes.
   *
   * @throws DataException if the registry refuses this record's schema
   * @throws RecordHeldError if the config is wrong, or the task is stopped first
   */
  <T> T call(Call<T> call) {
    try (TaskWatch opened = waits ? TaskWatch.ofThisThread() : null) {
      watch = opened;
      return waits ? untilAnswered(call) : call.on(client);
    } catch (InterruptedException stop) {
      Thread.currentThread().interrupt();
      throw stopped();
    }
  }

  private <T> T untilAnswered(Call<T> call) throws InterruptedException {
    for (boolean waited = false; ; waited = true) {
      throwIfStopped();
      try {
        T answer = call.on(client);
        if (waited) {
          LOG.info("The schema registry answers again, and records flow.");
        }
        return answer;
      } catch (RegistryException fault) {
        switch (fault.kind()) {
          case UNAVAILABLE -> {
            LOG.warn(
                "Holding records back until the schema registry answers: {}", fault.getMessage());
            client.pause();
          }
          case MISCONFIGURED ->
              throw new RecordHeldError("Cannot use the schema registry: " + fault.getMessage());
          case REFUSED -> throw new DataException(fault.getMessage());
        }
      }
    }
  }

  private void throwIfStopped() {
    if (closed || (watch != null && watch.isCancelled())) {
      throw stopped();
    }
  }

  private static RecordHeldError stopped() {
    return new RecordHeldError("The task was stopped while it waited for the schema registry.");
  }

  @Override
  public void close() {
    closed = true;
    client.close();
  }
}
