package io.rdmaconnect.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OlderJavaTest {
  private static final int JAVA_17_CLASS_VERSION = 61;

  private final ClassLoader java17 = new Java17Loader();

  /** Loads the plugin's classes anew, and refuses those that Java 17 would. */
  private static final class Java17Loader extends ClassLoader {
    Java17Loader() {
      super(OlderJavaTest.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.startsWith("io.rdmaconnect.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : define(name);
    }

    private Class<?> define(String name) {
      try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] bytes = in.readAllBytes();
        if (ByteBuffer.wrap(bytes).getShort(6) > JAVA_17_CLASS_VERSION) {
          throw new UnsupportedClassVersionError(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {SourceConnector.class, SinkConnector.class})
  void aConnectorIsListedAndSaysThatItNeedsJava25(Class<? extends Connector> kind) {
    Connector connector = ServiceLoader.load(kind, java17).findFirst().orElseThrow();

    assertThat(connector.version()).isEqualTo(PluginVersion.get());
    assertThat(ValidationTest.faults(connector, Map.of()))
        .containsOnlyKeys(connector.config().names())
        .hasSize(1)
        .allSatisfy((key, fault) -> assertThat(fault).contains("needs Java 25", "JAVA_HOME"));
    assertThatThrownBy(() -> connector.start(Map.of())).hasMessageContaining("needs Java 25");
  }

  @Test
  void aReflectiveScanCanMakeEveryPluginThatItFinds() throws Exception {
    Path classes = Path.of("target/classes");
    List<String> names;
    try (var files = Files.walk(classes)) {
      names =
          files
              .map(file -> classes.relativize(file).toString())
              .filter(file -> file.endsWith(".class"))
              .map(file -> file.replace(".class", "").replace('/', '.'))
              .toList();
    }
    List<Object> plugins = new ArrayList<>();

    for (String name : names) {
      Class<?> type = Class.forName(name, false, getClass().getClassLoader());
      if (List.of(Connector.class, Converter.class, HeaderConverter.class).stream()
          .anyMatch(kind -> kind.isAssignableFrom(type))) {
        plugins.add(java17.loadClass(name).getConstructor().newInstance());
      }
    }

    assertThat(plugins).hasSizeGreaterThanOrEqualTo(2);
  }
}
