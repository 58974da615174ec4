package io.rdmaconnect.compatibility;

import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.storage.Converter;

/** Finds the plugin's classes as a worker does: by their names, and through their manifests. */
final class Plugins {
  static final String SOURCE = "io.rdmaconnect.connector.RdmaSourceConnector";
  static final String SINK = "io.rdmaconnect.connector.RdmaSinkConnector";
  static final String AVRO_CONVERTER = "io.rdmaconnect.connector.avro.RegistryAvroConverter";

  private Plugins() {}

  static <T> T create(String className, Class<T> type) {
    try {
      return Class.forName(className).asSubclass(type).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "Cannot make a " + className + ", but it is promised: workers have stored its name.", e);
    }
  }

  /** Each class that a manifest in {@code META-INF/services} lists, and each connector's task. */
  static Set<String> list() {
    Set<String> names = new TreeSet<>();
    for (Class<?> kind : Set.of(SourceConnector.class, SinkConnector.class, Converter.class)) {
      for (Object plugin : ServiceLoader.load(kind)) {
        String name = plugin.getClass().getName();
        if (name.startsWith("io.rdmaconnect.")) {
          names.add(name + " is listed as a " + kind.getSimpleName());
          if (plugin instanceof Connector connector) {
            names.add(name + " has the task " + connector.taskClass().getName());
          }
        }
      }
    }
    return names;
  }
}
