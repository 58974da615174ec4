package io.rdmaconnect.connector;

import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;

/** The way from the classes that any worker can load to those that need Java 25. */
public final class Java25 {
  private Java25() {}

  /** A new instance of the named class, or empty if this Java is too old to load it. */
  public static <T> Optional<T> load(String className, Class<T> type) {
    try {
      return Optional.of(Class.forName(className).asSubclass(type).getConstructor().newInstance());
    } catch (UnsupportedClassVersionError e) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new ConnectException(
          "Cannot load " + className + ". Unpack the whole plugin zip again.", e);
    }
  }

  /**
   * A new instance of the named class.
   *
   * @throws ConnectException if this Java is too old to load it
   */
  public static <T> T require(String className, Class<T> type) {
    return load(className, type).orElseThrow(() -> new ConnectException(problem()));
  }

  /** The cause and remedy on a worker whose Java is too old. */
  public static String problem() {
    return "kafka-connect-rdma needs Java 25 or later, but this worker runs on Java "
        + Runtime.version().feature()
        + ". Point the worker's JAVA_HOME at Java 25 and restart it.";
  }
}
