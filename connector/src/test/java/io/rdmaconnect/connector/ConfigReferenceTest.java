package io.rdmaconnect.connector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.junit.jupiter.api.Test;

/** Writes the reference from the connectors' own declarations. */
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
      - Addresses are dealt out to the tasks in turn. There are never more tasks than addresses in the longer
        list, so a multicast link has one.
      - A blank value counts as unset. Words may be in any letter case.
      """
          .formatted(COMMAND);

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
      page.append("\n## ")
          .append(group)
          .append("\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n");
      keys.values().stream()
          .filter(key -> key.group.equals(group))
          .forEach(key -> page.append(row(key)));
    }
    return page.toString();
  }

  private String row(ConfigKey key) {
    String fallback =
        key.defaultValue == null ? "" : ConfigDef.convertToString(key.defaultValue, key.type);
    String allowed = key.validator.toString();
    String only =
        !sink.names().contains(key.name)
            ? "Source only. "
            : !source.names().contains(key.name) ? "Sink only. " : "";
    return "| `%s` | %s | %s | %s |\n"
        .formatted(
            key.name,
            fallback.isEmpty() ? "" : "`" + fallback + "`",
            allowed.isEmpty() ? key.type.name().toLowerCase(Locale.ROOT) : allowed,
            only + key.documentation.replace("|", "\\|").replace("${stream}", "`${stream}`"));
  }
}
