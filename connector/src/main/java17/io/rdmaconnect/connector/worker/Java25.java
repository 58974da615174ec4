package io.rdmaconnect.connector.worker;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Lets the plugin classes, which are built for Java 17, load the classes that need Java 25.
 *
 * <p>Assumes that the worker's plugin scan loads only connectors, converters and what they link to.
 * A class built for a newer Java would fail that scan, and the user would not learn why.
 */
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

  /** The same, but throws a {@link ConnectException} if this Java is too old. */
  public static <T> T require(String className, Class<T> type) {
    return load(className, type).orElseThrow(() -> new ConnectException(problem()));
  }

  /**
   * Stands in for a plugin's keys where Java is too old. Its one key always fails, and says why.
   */
  public static ConfigDef refusingKey(String key) {
    return new ConfigDef() {
      @Override
      public List<ConfigValue> validate(Map<String, String> config) {
        return List.of(new ConfigValue(key, config.get(key), List.of(), List.of(problem())));
      }
    }.define(key, ConfigDef.Type.STRING, "", ConfigDef.Importance.HIGH, problem());
  }

  /** The cause and remedy on a worker whose Java is too old. */
  private static String problem() {
    return "kafka-connect-rdma needs Java 25 or later, but this worker runs on Java "
        + Runtime.version().feature()
        + ". Point the worker's JAVA_HOME at Java 25 and restart it.";
  }
}
