package io.rdmaconnect.connector.worker;

import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;

/**
 * What a task needs to know of its worker, and Connect's API does not tell. Each default is the
 * answer for a worker that cannot be seen into, and each caller has a safe course for that.
 */
public interface WorkerView {
  WorkerView UNKNOWN = new WorkerView() {};

  /** Is told of each error that {@code errors.tolerance} is about to pass over. */
  interface ErrorListener {
    /**
     * Runs on the thread that met the error.
     *
     * @param record the record as the source task made it, or as the sink's consumer read it
     * @param byProducer whether the producer failed, and not a transform or a converter
     */
    void onError(Object record, boolean byProducer, Throwable error);
  }

  /** Looks into the worker behind a task's context. Call it in {@code start}. */
  static WorkerView of(Object taskContext) {
    return ReflectedWorker.behind(taskContext);
  }

  /** The worker's own properties. */
  default Optional<Map<String, String>> config() {
    return Optional.empty();
  }

  /** Returns false if the listener cannot be installed. */
  default boolean watchErrors(ErrorListener listener) {
    return false;
  }

  default boolean isExactlyOnce() {
    return false;
  }

  /** Whether the worker has given up waiting for the task to stop. */
  default boolean isCancelled() {
    return false;
  }

  /** A sink task's consumer. Only its {@code wakeup} may be called off the task's thread. */
  default Optional<Consumer<?, ?>> consumer() {
    return Optional.empty();
  }
}
