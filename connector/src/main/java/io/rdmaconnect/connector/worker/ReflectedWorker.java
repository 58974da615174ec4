package io.rdmaconnect.connector.worker;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the private fields of Apache Kafka's worker, which are the same from 4.0 to 4.4. All are
 * looked up at the start, so a worker that differs is found out at once and not in a fault.
 */
final class ReflectedWorker implements WorkerView {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerView.class);
  private static final String ERRORS = "org.apache.kafka.connect.runtime.errors.";

  private final Map<String, String> config = new HashMap<>();
  private final Object task;
  private final Field cancelled;
  private final @Nullable Consumer<?, ?> consumer;

  private ReflectedWorker(Object context) throws ReflectiveOperationException {
    Object worker = read(read(read(context, "configState"), "configTransformer"), "worker");
    ((AbstractConfig) read(worker, "config"))
        .originals()
        .forEach((key, value) -> config.put(key, String.valueOf(value)));
    boolean isSink = context instanceof SinkTaskContext;
    consumer = isSink ? (Consumer<?, ?>) read(context, "consumer") : null;
    task =
        isSink
            ? read(context, "sinkTask")
            : Objects.requireNonNull(((Map<?, ?>) read(worker, "tasks")).get(read(context, "id")));
    cancelled = field(task, "cancelled");
  }

  static WorkerView behind(Object context) {
    try {
      return new ReflectedWorker(context);
    } catch (ReflectiveOperationException | RuntimeException e) {
      warn(e);
      return UNKNOWN;
    }
  }

  private static void warn(Exception cause) {
    LOG.warn(
        "This worker is not built as Apache Kafka 4.0 to 4.4 are ({}). The task loses nothing, but"
            + " is more cautious: see \"Other workers\" in docs/delivery.md.",
        cause.toString());
  }

  @Override
  public Optional<Map<String, String>> config() {
    return Optional.of(config);
  }

  /** Adds an error reporter before the worker's own, which it has set by the time of start. */
  @Override
  public boolean watchErrors(ErrorListener listener) {
    try {
      Object operator = read(task, "retryWithToleranceOperator");
      ClassLoader loader = operator.getClass().getClassLoader();
      Class<?>[] type = {loader.loadClass(ERRORS + "ErrorReporter")};
      Class<?> context = loader.loadClass(ERRORS + "ProcessingContext");
      List<Object> reporters = new ArrayList<>((List<?>) read(operator, "reporters"));
      reporters.addFirst(Proxy.newProxyInstance(loader, type, reporter(context, listener)));
      operator.getClass().getMethod("reporters", List.class).invoke(operator, reporters);
      return true;
    } catch (ReflectiveOperationException | RuntimeException e) {
      warn(e);
      return false;
    }
  }

  private static InvocationHandler reporter(Class<?> context, ErrorListener listener)
      throws NoSuchMethodException {
    var original = context.getMethod("original");
    var stage = context.getMethod("stage");
    var error = context.getMethod("error");
    return (_, method, arguments) -> {
      if (!method.getName().equals("report")) {
        return method.getDeclaringClass() == Object.class
            ? method.invoke(listener, arguments)
            : null;
      }
      listener.onError(
          original.invoke(arguments[0]),
          stage.invoke(arguments[0]).toString().equals("KAFKA_PRODUCE"),
          (Throwable) error.invoke(arguments[0]));
      return CompletableFuture.completedFuture(null);
    };
  }

  @Override
  public boolean isExactlyOnce() {
    return task.getClass().getSimpleName().startsWith("ExactlyOnce");
  }

  @Override
  public boolean isCancelled() {
    try {
      return cancelled.getBoolean(task);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  @Override
  public Optional<Consumer<?, ?>> consumer() {
    return Optional.ofNullable(consumer);
  }

  private static Object read(Object owner, String name) throws ReflectiveOperationException {
    return Objects.requireNonNull(field(owner, name).get(owner), name);
  }

  private static Field field(Object owner, String name) throws NoSuchFieldException {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    throw new NoSuchFieldException(owner.getClass().getSimpleName() + "." + name);
  }
}
