package io.rdmaconnect.connector.config;

import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.SettingsException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Builds a connector's {@link ConfigDef} from its own keys, the link's and the formats'. */
public final class Keys {
  public static final String CONVERTER = "format.converter";

  private static final Set<LinkKey> FIRST_TO_SET =
      Set.of(LinkKey.TRANSPORT, LinkKey.PROTOCOL, LinkKey.LISTEN, LinkKey.CONNECT);

  /** A table's reader is always the peer, never a connector. */
  private static final Set<LinkKey> OF_TABLE_READERS =
      Set.of(LinkKey.TABLE_SLOTS, LinkKey.TABLE_SLOT_BYTES);

  private final ConfigDef definition = new ConfigDef();

  public ConfigDef build() {
    return definition;
  }

  public Keys add(
      String group,
      String key,
      ConfigDef.Type type,
      @Nullable Object fallback,
      Rule rule,
      Importance importance,
      String help) {
    int order = definition.names().size();
    definition.define(
        key, type, fallback, rule, importance, help, group, order, ConfigDef.Width.MEDIUM, key);
    return this;
  }

  public Keys addLink(Direction direction) {
    for (LinkKey key : LinkKey.values()) {
      if (key.appliesTo(direction) && !OF_TABLE_READERS.contains(key)) {
        String group = key.group().name();
        add(
            group.charAt(0) + group.substring(1).toLowerCase(Locale.ROOT),
            key.key(),
            typeOf(key),
            key.value().fallback(),
            ruleOf(key, direction),
            importanceOf(key),
            key.help());
      }
    }
    return this;
  }

  public Keys addFormat() {
    add("Format", FormatKey.FORMAT, Importance.HIGH);
    add("Format", FormatKey.SIGNALS, Importance.HIGH);
    add(
        "Format",
        CONVERTER,
        ConfigDef.Type.STRING,
        "",
        new Rule("a Converter class", name -> LinkConverter.faultInClass(name.toString())),
        Importance.MEDIUM,
        "With format=converter, the class of any Connect converter on the worker. Its own keys take"
            + " the prefix format.converter., as in format.converter.schemas.enable.");
    for (FormatKey key : FormatKey.values()) {
      if (key != FormatKey.FORMAT && key != FormatKey.SIGNALS) {
        add("Format options", key, Importance.LOW);
      }
    }
    return this;
  }

  private void add(String group, FormatKey key, Importance importance) {
    ConfigDef.Type type =
        switch (key.type()) {
          case TEXT -> ConfigDef.Type.STRING;
          case INTEGER -> ConfigDef.Type.INT;
          case BOOLEAN -> ConfigDef.Type.BOOLEAN;
        };
    var rule = new Rule(String.join(", ", key.choices()), value -> faultIn(key, value.toString()));
    add(group, key.key(), type, key.fallback(), rule, importance, key.help());
  }

  private static @Nullable String faultIn(FormatKey key, String text) {
    try {
      key.check(text);
      return null;
    } catch (FormatException e) {
      return e.getMessage();
    }
  }

  private static ConfigDef.Type typeOf(LinkKey key) {
    return switch (key.value().type()) {
      case TEXT -> ConfigDef.Type.STRING;
      case LIST -> ConfigDef.Type.LIST;
      case INTEGER -> ConfigDef.Type.INT;
      case DECIMAL -> ConfigDef.Type.DOUBLE;
      case BOOLEAN -> ConfigDef.Type.BOOLEAN;
    };
  }

  private static Importance importanceOf(LinkKey key) {
    if (FIRST_TO_SET.contains(key)) {
      return Importance.HIGH;
    }
    return key.group() == LinkKey.Group.QUEUES ? Importance.LOW : Importance.MEDIUM;
  }

  private static Rule ruleOf(LinkKey key, Direction direction) {
    LinkKey.Value value = key.value();
    if (value.type() == LinkKey.Type.INTEGER || value.type() == LinkKey.Type.DECIMAL) {
      return Rule.between((long) value.min(), (long) value.max());
    }
    if (!value.choices().isEmpty()) {
      return Rule.oneOf(value.choices().toArray(String[]::new));
    }
    return new Rule("", given -> faultOnEveryTransport(key, direction, given));
  }

  /** An address can be judged alone only so far: what it must look like is up to the transport. */
  private static @Nullable String faultOnEveryTransport(
      LinkKey key, Direction direction, Object given) {
    String text =
        given instanceof List<?> list
            ? String.join(",", list.stream().map(String::valueOf).toList())
            : given.toString();
    String fault = null;
    for (String transport : List.of("shm", "rc", "ud")) {
      try {
        LinkSettings.parse(
            Map.of(LinkKey.TRANSPORT.key(), transport, key.key(), text), direction, Protocol.RING);
        return null;
      } catch (SettingsException e) {
        fault = e.faults().get(key);
        if (fault == null) {
          return null;
        }
      }
    }
    return fault;
  }

  /**
   * A validator that lets an unset key pass.
   *
   * @param allowed what the reference says that the key takes, where its type does not say it
   * @param fault gives the cause and remedy for a bad value, and null for a good one
   */
  public record Rule(String allowed, Function<Object, @Nullable String> fault)
      implements ConfigDef.Validator {

    public static Rule between(long min, long max) {
      return new Rule(
          min + " to " + max,
          value ->
              value instanceof Number number
                      && number.doubleValue() >= (double) min
                      && number.doubleValue() <= (double) max
                  ? null
                  : "Use a number from " + min + " to " + max + ".");
    }

    public static Rule oneOf(String... words) {
      String allowed = String.join(", ", words);
      return new Rule(
          allowed,
          value ->
              List.of(words).contains(value.toString().toLowerCase(Locale.ROOT))
                  ? null
                  : "Use one of " + allowed + ".");
    }

    @Override
    public void ensureValid(String key, @Nullable Object value) {
      if (value == null || value.equals("") || value.equals(List.of())) {
        return;
      }
      String causeAndRemedy = fault.apply(value);
      if (causeAndRemedy != null) {
        throw new ConfigException(key, value, causeAndRemedy);
      }
    }

    @Override
    public String toString() {
      return allowed;
    }
  }
}
