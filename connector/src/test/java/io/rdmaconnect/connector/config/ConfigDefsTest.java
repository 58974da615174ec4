package io.rdmaconnect.connector.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.common.config.ConfigKey;
import io.rdmaconnect.common.config.Rule;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;

class ConfigDefsTest {
  private static final ConfigKey PORT = key("port", Rule.integer(1, 99), "7");
  private static final ConfigKey PAIR = key("pair", needsComma(Rule.Type.LIST), null);
  private static final ConfigKey SECRET = key("secret", needsComma(Rule.Type.SECRET), null);

  private final ConfigDef definition = ConfigDefs.of(List.of(PORT, PAIR, SECRET));

  private static ConfigKey key(String name, Rule rule, String defaultValue) {
    return new ConfigKey(name, rule, defaultValue, "Group", ConfigKey.Importance.LOW, "Help.");
  }

  private static Rule needsComma(Rule.Type type) {
    return Rule.of(
        type,
        "",
        text -> {
          if (!text.contains(",")) {
            throw new IllegalArgumentException("Add a comma.");
          }
          return text;
        });
  }

  @Test
  void anUnsetKeyTakesItsDefaultWithoutBeingChecked() {
    assertThat(definition.parse(Map.of("secret", " ")))
        .containsEntry("port", 7)
        .containsEntry("pair", null);
  }

  @Test
  void theRuleChecksWhatKafkaParsed() {
    assertThat(definition.parse(Map.of("pair", List.of("a", "b"), "secret", "c,d")).toString())
        .contains("[a, b]")
        .doesNotContain("c,d");
    assertThatThrownBy(() -> definition.parse(Map.of("port", 100)))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("port", "1 to 99");
  }

  @Test
  void aRefusedValueIsNotRepeated() {
    assertThat(definition.validate(Map.of("pair", "hunter2", "secret", "hunter2")))
        .flatExtracting(value -> value.errorMessages())
        .containsExactlyInAnyOrder("Invalid pair. Add a comma.", "Invalid secret. Add a comma.");
  }

  @Test
  void aRequiredKeyHasNoDefaultAndMayNotBeBlank() {
    ConfigDef required = ConfigDefs.of(List.of(PAIR), PAIR);

    assertThat(required.configKeys().get("pair").hasDefault()).isFalse();
    assertThatThrownBy(() -> required.parse(Map.of("pair", ""))).hasMessageContaining("comma");
  }
}
