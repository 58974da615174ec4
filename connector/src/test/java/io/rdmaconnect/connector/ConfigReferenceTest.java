package io.rdmaconnect.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.connector.avro.RegistryAvroConverter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.junit.jupiter.api.Test;

/** Writes the reference from the declarations of the keys. */
class ConfigReferenceTest {
  private static final Path PAGE = Path.of("../docs/configuration.md");
  private static final String COMMAND =
      "mvn -pl connector -am test -Dtest=ConfigReferenceTest -Dregenerate";
  private static final String INTRODUCTION =
      """
      # Configuration

      <!-- Generated. Change a key where it is declared, then run: %s -->

      The keys of `io.rdmaconnect.connector.RdmaSourceConnector` and
      `io.rdmaconnect.connector.RdmaSinkConnector`. [`config-examples/`](../config-examples) has a REST body
      for each kind of link.

      - A link needs `rdma.listen`, `rdma.connect` or `rdma.multicast.group`. The source also needs `topic`, and
        the sink needs Connect's own `topics`.
      - Addresses are split among the tasks, round robin. There are never more tasks than addresses in the longer
        list, so a multicast link has one.
      - A blank value counts as unset. Words may be in any letter case.
      """
          .formatted(COMMAND);
  private static final String CONVERTER_INTRODUCTION =
      """

      ## Avro converter

      The keys of `io.rdmaconnect.connector.avro.RegistryAvroConverter`, which [Avro and Schema
      Registry](schema-registry.md) describes. Put `value.converter.` or `key.converter.` before each.
      """;
  private static final String TABLE_HEAD =
      "\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n";

  private final ConfigDef source = new RdmaSourceConnector().config();
  private final ConfigDef sink = new RdmaSinkConnector().config();

  @Test
  void theReferenceIsUpToDate() throws IOException {
    if (System.getProperty("regenerate") != null) {
      Files.writeString(PAGE, page());
    }

    assertThat(PAGE)
        .as("docs/configuration.md is stale. Regenerate it: " + COMMAND)
        .hasContent(page());
  }

  private String page() {
    Map<String, ConfigKey> keys = new LinkedHashMap<>(source.configKeys());
    sink.configKeys().forEach(keys::putIfAbsent);
    var page = new StringBuilder(INTRODUCTION);
    for (String group : source.groups()) {
      page.append("\n## ").append(group).append("\n").append(TABLE_HEAD);
      keys.values().stream()
          .filter(key -> key.group.equals(group))
          .forEach(key -> page.append(row(key)));
    }
    page.append(CONVERTER_INTRODUCTION).append(TABLE_HEAD);
    new RegistryAvroConverter()
        .config()
        .configKeys()
        .values()
        .forEach(key -> page.append(row(key)));
    return page.toString();
  }

  private String row(ConfigKey key) {
    String fallback =
        key.defaultValue == null || !key.hasDefault()
            ? ""
            : ConfigDef.convertToString(key.defaultValue, key.type);
    String allowed = key.validator.toString();
    boolean ofSource = source.names().contains(key.name);
    boolean ofSink = sink.names().contains(key.name);
    String only = ofSource == ofSink ? "" : ofSource ? "Source only. " : "Sink only. ";
    return "| `%s` | %s | %s | %s |\n"
        .formatted(
            key.name,
            fallback.isEmpty() ? "" : "`" + fallback + "`",
            allowed.isEmpty() ? key.type.name().toLowerCase(Locale.ROOT) : allowed,
            only + key.documentation.replace("|", "\\|").replace("${stream}", "`${stream}`"));
  }
}
