package io.rdmaconnect.connector.config;

import io.rdmaconnect.common.config.ConfigKey;
import io.rdmaconnect.common.config.Declared;
import io.rdmaconnect.common.config.Rule;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** Adapts declared keys to Kafka's {@link ConfigDef}. */
public final class ConfigDefs {
  private ConfigDefs() {}

  /** The rules of the required keys must refuse an empty text. */
  public static ConfigDef of(List<? extends Declared> keys, Declared... required) {
    var definition = new ConfigDef();
    for (Declared each : keys) {
      ConfigKey key = each.declaration();
      boolean isRequired = List.of(required).contains(each);
      definition.define(
          key.name(),
          typeOf(key.rule()),
          isRequired ? ConfigDef.NO_DEFAULT_VALUE : key.defaultValue(),
          new RuleValidator(key.rule(), isRequired),
          ConfigDef.Importance.valueOf(key.importance().name()),
          key.help(),
          key.group(),
          definition.names().size(),
          ConfigDef.Width.MEDIUM,
          key.name());
    }
    return definition;
  }

  /** Turns a value that a ConfigDef has parsed back into text. It reveals a password. */
  public static String textOf(@Nullable Object parsed) {
    return switch (parsed) {
      case null -> "";
      case Password password -> password.value();
      case List<?> list -> ConfigDef.convertToString(list, ConfigDef.Type.LIST);
      default -> parsed.toString();
    };
  }

  /** Unlike Kafka's usual exception, this does not repeat the value, which may hold a secret. */
  public static ConfigException invalid(String key, @Nullable String causeAndRemedy) {
    return new ConfigException("Invalid " + key + ". " + causeAndRemedy);
  }

  private static ConfigDef.Type typeOf(Rule rule) {
    return switch (rule.type()) {
      case TEXT, CHARACTER -> ConfigDef.Type.STRING;
      case SECRET -> ConfigDef.Type.PASSWORD;
      case LIST -> ConfigDef.Type.LIST;
      case INTEGER -> ConfigDef.Type.INT;
      case DECIMAL -> ConfigDef.Type.DOUBLE;
      case BOOLEAN -> ConfigDef.Type.BOOLEAN;
    };
  }

  private record RuleValidator(Rule rule, boolean required) implements ConfigDef.Validator {
    @Override
    public void ensureValid(String key, @Nullable Object value) {
      String text = textOf(value);
      try {
        if (required || rule.isSet(text)) {
          rule.check(text);
        }
      } catch (IllegalArgumentException e) {
        throw invalid(key, e.getMessage());
      }
    }

    @Override
    public String toString() {
      return rule.allowed();
    }
  }
}
