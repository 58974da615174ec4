package io.rdmaconnect.connector.worker;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/**
 * The converter of {@code format=converter}, which may belong to another plugin. It throws {@link
 * RetriableException} if waiting may help, {@link DataException} if the record is at fault, and a
 * plain {@link ConnectException}, which fails the task, if the config is. It belongs to one thread.
 *
 * <p>Assumes that our class loader delegates to the worker's, which finds every plugin's
 * converters, and that a converter needs no more than its own loader as the thread's context class
 * loader.
 */
public final class PluginConverter implements AutoCloseable {

  private final Converter converter;
  private final ClassLoader loader;

  private PluginConverter(Class<? extends Converter> type) {
    loader = type.getClassLoader();
    converter = withPluginLoader(() -> Utils.newInstance(type));
  }

  /** A converter's class and its own keys. */
  public record Settings(String className, Map<String, String> options) {
    /** Leaves out the keys, which may be secret. */
    @Override
    public String toString() {
      return className;
    }

    public PluginConverter open() {
      var opened = new PluginConverter(find(className));
      return opened.withPluginLoader(
          () -> {
            opened.converter.configure(options, false);
            return opened;
          });
    }

    /** Why the class cannot be loaded, or what its own {@code ConfigDef} finds wrong. */
    public Optional<String> fault() {
      Map<String, String> complete = new HashMap<>(options);
      complete.putIfAbsent("converter.type", "value");
      try (var unconfigured = new PluginConverter(find(className))) {
        String faults =
            unconfigured
                .withPluginLoader(() -> unconfigured.converter.config().validate(complete))
                .stream()
                .flatMap(value -> value.errorMessages().stream())
                .collect(Collectors.joining(" "));
        return Optional.of(faults).filter(text -> !text.isEmpty());
      } catch (ConnectException e) {
        return Optional.ofNullable(e.getMessage());
      } catch (RuntimeException | LinkageError e) {
        return Optional.of("Cannot make a " + className + ": " + e);
      }
    }
  }

  private static Class<? extends Converter> find(String className) {
    try {
      return PluginConverter.class
          .getClassLoader()
          .loadClass(className)
          .asSubclass(Converter.class);
    } catch (ClassNotFoundException | ClassCastException | LinkageError e) {
      throw new ConnectException(
          "This worker has no converter of that name. Add it to plugin.path, or pick one from GET"
              + " /connector-plugins?connectorsOnly=false.",
          e);
    }
  }

  public SchemaAndValue read(String topic, Headers headers, byte[] bytes) {
    return convert(() -> converter.toConnectData(topic, headers, bytes));
  }

  /** The bytes of a value. The converter may add headers. */
  public byte @Nullable [] write(
      String topic, Headers headers, @Nullable Schema schema, @Nullable Object value) {
    return convert(() -> converter.fromConnectData(topic, headers, schema, value));
  }

  private <T extends @Nullable Object> T convert(Supplier<T> conversion) {
    try {
      return withPluginLoader(conversion);
    } catch (RuntimeException | StackOverflowError e) {
      // A deeply nested message overflows the stack of a recursive parser.
      String message = converter.getClass().getSimpleName() + " failed: " + Fault.describe(e);
      throw switch (Fault.ofPlugin(e)) {
        case RECORD -> new DataException(message, e);
        case TRANSIENT -> new RetriableException(message, e);
        case CONFIG ->
            new ConnectException(
                message
                    + ". Mend the converter's settings or credentials, and restart the task. No record was skipped.",
                e);
      };
    }
  }

  private <T extends @Nullable Object> T withPluginLoader(Supplier<T> call) {
    Thread thread = Thread.currentThread();
    ClassLoader ours = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return call.get();
    } finally {
      thread.setContextClassLoader(ours);
    }
  }

  @Override
  @SuppressWarnings("BadInstanceof") // Converter is not closeable before Kafka 4.1.
  public void close() {
    if ((Object) converter instanceof AutoCloseable closeable) {
      Utils.closeQuietly(closeable, "format.converter");
    }
  }
}
