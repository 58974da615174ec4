package io.rdmaconnect.connector.config;

import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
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
 * The converter of {@code format=converter}. Whatever it throws comes out as a {@link
 * RetriableException} if waiting may help, as with a registry that is down, and else as a {@link
 * DataException}.
 */
public final class LinkConverter implements AutoCloseable {
  private static final int MAX_CAUSES = 16;

  private final Converter converter;
  private final ClassLoader loader;

  private LinkConverter(Class<? extends Converter> type) {
    loader = type.getClassLoader();
    converter = withItsLoader(() -> Utils.newInstance(type));
  }

  /** A converter's class and its own keys. It has no {@code toString}: the keys may be secret. */
  public static final class Settings {
    private final String className;
    private final Map<String, String> options;

    Settings(String className, Map<String, String> options) {
      this.className = className;
      this.options = Map.copyOf(options);
    }

    public LinkConverter open() {
      var opened = new LinkConverter(find(className));
      return opened.withItsLoader(
          () -> {
            opened.converter.configure(options, false);
            return opened;
          });
    }

    /** What the converter's own {@code ConfigDef} finds wrong. */
    Optional<String> fault() {
      Map<String, String> complete = new HashMap<>(options);
      complete.putIfAbsent("converter.type", "value");
      try (var unconfigured = new LinkConverter(find(className))) {
        String faults =
            unconfigured
                .withItsLoader(() -> unconfigured.converter.config().validate(complete))
                .stream()
                .flatMap(value -> value.errorMessages().stream())
                .collect(Collectors.joining(" "));
        return Optional.of(faults).filter(text -> !text.isEmpty());
      } catch (RuntimeException | LinkageError e) {
        return Optional.of("Cannot make a " + className + ": " + e);
      }
    }
  }

  static @Nullable String faultInClass(String className) {
    try {
      find(className);
      return null;
    } catch (ConnectException e) {
      return e.getMessage();
    }
  }

  private static Class<? extends Converter> find(String className) {
    try {
      // A plugin's loader asks the worker's, which knows every other plugin's converters.
      return LinkConverter.class.getClassLoader().loadClass(className).asSubclass(Converter.class);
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
      String topic, Headers headers, @Nullable Schema schema, Object value) {
    return convert(
            () -> Optional.ofNullable(converter.fromConnectData(topic, headers, schema, value)))
        .orElse(null);
  }

  private <T> T convert(Supplier<T> conversion) {
    try {
      return withItsLoader(conversion);
    } catch (RuntimeException | StackOverflowError e) {
      // A deeply nested message overflows the stack of a recursive parser.
      String message = converter.getClass().getSimpleName() + " failed: " + describe(e);
      throw mayPass(e) ? new RetriableException(message, e) : new DataException(message, e);
    }
  }

  private static String describe(Throwable fault) {
    Throwable cause = fault.getCause();
    return fault + (cause == null ? "" : " (" + cause + ")");
  }

  private static boolean mayPass(Throwable fault) {
    Throwable cause = fault;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      if (cause instanceof RetriableException
          || cause instanceof org.apache.kafka.common.errors.RetriableException
          || cause instanceof SocketException
          || cause instanceof SocketTimeoutException
          || cause instanceof HttpTimeoutException
          || cause instanceof UnknownHostException) {
        return true;
      }
    }
    return false;
  }

  private <T> T withItsLoader(Supplier<T> call) {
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
      Utils.closeQuietly(closeable, Keys.CONVERTER);
    }
  }
}
