package io.rdmaconnect.compatibility;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.SettingsException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.storage.Converter;

/**
 * The config keys of the connectors, the converter and the Java interface. What a key takes is
 * found by offering it values, so the check holds however a key's rule is written or worded.
 */
final class ConfigKeys {
  /**
   * @param takes values that the release accepted: its choices, and the ends of its range
   */
  record Key(String of, String name, String type, String byDefault, List<String> takes) {}

  /**
   * @param allowed text that names the choices or the range, from which values are guessed
   */
  private record Declaration(String type, String byDefault, String allowed) {}

  private record Owner(
      Map<String, Declaration> keys, BiPredicate<String, Map<String, String>> acceptsIn) {}

  /** Some values are valid only beside others, so each is tried in all these surroundings. */
  private static final List<Map<String, String>> SURROUNDINGS =
      List.of(
          Map.of(),
          Map.of("rdma.protocol", "send"),
          Map.of("rdma.protocol", "ring"),
          Map.of("rdma.transport", "ud"),
          Map.of("rdma.transport", "shm"),
          Map.of("format", "raw", "signals", "1i"),
          Map.of("format", "csv"),
          Map.of("format", "json.kafka"),
          Map.of("format", "villas.binary"),
          Map.of("format", "opal.asyncip"),
          Map.of("format", "converter"),
          Map.of("rdma.table.slots", "1", "rdma.table.slot.bytes", "64"));

  /** Limits that would otherwise hide the top of another key's range. */
  private static final Map<String, String> ROOMY =
      Map.of(
          "rdma.buffer.bytes", "1073741824",
          "rdma.qp.max.send.wrs", "32768",
          "rdma.qp.max.recv.wrs", "32768");

  private static final List<String> ADDRESSES =
      List.of("127.0.0.1:1337", "[::1]:1337", "lo:1337", "127.0.0.0/8:1337", "/run/rdma/a.sock");

  private static final List<String> CHARACTERS = List.of(";", "|", "tab", "space", "newline");

  private static final List<String> STRATEGIES =
      List.of(
          "RecordNameStrategy",
          "TopicRecordNameStrategy",
          "io.confluent.kafka.serializers.subject.TopicNameStrategy");

  /** For keys that have a syntax, and no list of choices. */
  private static final Map<String, List<String>> EXAMPLES =
      Map.ofEntries(
          Map.entry("rdma.listen", ADDRESSES),
          Map.entry("rdma.connect", ADDRESSES),
          Map.entry("rdma.multicast.group", List.of("239.1.1.1:1337", "[ff15::1]:1337")),
          Map.entry("rdma.allowed.peers", List.of("127.0.0.1", "127.0.0.0/8,::1")),
          Map.entry("rdma.stream.name", List.of("rig 1/a")),
          Map.entry("topic", List.of("lab.${stream}")),
          Map.entry("error.topic", List.of("errors.${stream}")),
          Map.entry("signals", List.of("3f2i1b1c", "u:float:V,tap:integer,on:boolean,z:complex")),
          Map.entry("format.converter", List.of("org.apache.kafka.connect.json.JsonConverter")),
          Map.entry("format.separator", CHARACTERS),
          Map.entry("format.delimiter", CHARACTERS),
          Map.entry("format.comment_prefix", CHARACTERS),
          Map.entry("format.schema", List.of("{}")),
          Map.entry("schema.registry.url", List.of("http://localhost:8081,https://u:p@localhost")),
          Map.entry("basic.auth.user.info", List.of("user:password")),
          Map.entry("key.subject.name.strategy", STRATEGIES),
          Map.entry("value.subject.name.strategy", STRATEGIES));

  private final Map<String, Owner> owners =
      new TreeMap<>(
          Map.of(
              "source", connector(Plugins.SOURCE),
              "sink", connector(Plugins.SINK),
              "converter", converter(),
              "LinkSettings", link()));

  List<Key> list() {
    List<Key> keys = new ArrayList<>();
    owners.forEach(
        (of, owner) ->
            owner
                .keys()
                .forEach(
                    (name, key) ->
                        keys.add(
                            new Key(
                                of, name, key.type(), key.byDefault(), probe(owner, name, key)))));
    return keys;
  }

  /** What this build has taken away from a released key. */
  Stream<String> breaks(Key released) {
    Owner owner = owners.get(released.of());
    Declaration today = owner.keys().get(released.name());
    List<String> breaks = new ArrayList<>();
    if (today == null) {
      breaks.add("is gone");
    } else {
      if (!today.type().equals(released.type())) {
        breaks.add("had the type %s, and now has %s".formatted(released.type(), today.type()));
      }
      if (!Objects.equals(today.byDefault(), released.byDefault())) {
        breaks.add(
            "had the default '%s', and now has '%s'"
                .formatted(released.byDefault(), today.byDefault()));
      }
      released.takes().stream()
          .filter(value -> !takes(owner, released.name(), value))
          .forEach(value -> breaks.add("no longer takes '" + value + "'"));
    }
    return breaks.stream()
        .map(what -> "the key %s of %s %s".formatted(released.name(), released.of(), what));
  }

  private static boolean takes(Owner owner, String key, String value) {
    return SURROUNDINGS.stream()
        .anyMatch(
            surroundings -> {
              Map<String, String> config = new HashMap<>(ROOMY);
              config.putAll(surroundings);
              config.put(key, value);
              if (key.equals("format") && value.equals("converter")) {
                config.put("format.converter", EXAMPLES.get("format.converter").getFirst());
              }
              return owner.acceptsIn().test(key, config);
            });
  }

  private static List<String> probe(Owner owner, String name, Declaration key) {
    List<String> words = List.of(key.allowed().split("[\\s,\\[\\]]+"));
    Stream<String> guesses =
        switch (key.type()) {
          case "BOOLEAN" -> Stream.of("true", "false");
          case "INT", "INTEGER", "DOUBLE", "DECIMAL" ->
              Stream.of(words.stream(), ends(owner, name), Stream.of("0.5")).flatMap(it -> it);
          default -> {
            if (EXAMPLES.containsKey(name) || takes(owner, name, "no-such-choice")) {
              yield EXAMPLES.getOrDefault(name, List.of("any-text")).stream();
            }
            yield Stream.concat(
                words.stream(), Stream.of(words.getLast().toUpperCase(Locale.ROOT)));
          }
        };
    return guesses.distinct().filter(it -> !it.isEmpty() && takes(owner, name, it)).toList();
  }

  /** The least and the greatest number at a power of two, for a range that no text names. */
  private static Stream<String> ends(Owner owner, String name) {
    List<String> taken =
        IntStream.range(0, Integer.SIZE)
            .mapToLong(power -> 1L << power)
            .flatMap(it -> LongStream.of(-it, it - 1, it))
            .sorted()
            .mapToObj(Long::toString)
            .filter(number -> takes(owner, name, number))
            .toList();
    return Stream.of(taken.getFirst(), taken.getLast());
  }

  private static Owner connector(String className) {
    Connector connector = Plugins.create(className, Connector.class);
    return new Owner(
        declarations(connector.config()),
        (key, config) -> isValid(key, connector.validate(config).configValues()));
  }

  private static Owner converter() {
    ConfigDef definition = Plugins.create(Plugins.AVRO_CONVERTER, Converter.class).config();
    return new Owner(
        declarations(definition), (key, config) -> isValid(key, definition.validate(config)));
  }

  private static boolean isValid(String key, List<ConfigValue> values) {
    return values.stream().noneMatch(it -> it.name().equals(key) && !it.errorMessages().isEmpty());
  }

  private static Map<String, Declaration> declarations(ConfigDef definition) {
    Map<String, Declaration> keys = new TreeMap<>();
    for (ConfigDef.ConfigKey key : definition.configKeys().values()) {
      String byDefault =
          key.hasDefault() ? ConfigDef.convertToString(key.defaultValue, key.type) : "(required)";
      keys.put(
          key.name, new Declaration(key.type.name(), byDefault, String.valueOf(key.validator)));
    }
    return keys;
  }

  /** The command's {@code -X} takes these too, and some of them are no connector's. */
  private static Owner link() {
    Map<String, Declaration> keys = new TreeMap<>();
    for (LinkKey key : LinkKey.values()) {
      LinkKey.Value value = key.value();
      String allowed =
          value.choices().isEmpty()
              ? (long) value.min() + " " + (long) value.max()
              : String.join(" ", value.choices());
      keys.put(key.key(), new Declaration(value.type().name(), value.fallback(), allowed));
    }
    return new Owner(
        keys,
        (name, config) -> {
          LinkKey key = LinkKey.named(name).orElseThrow();
          Direction direction =
              key.appliesTo(Direction.INBOUND) ? Direction.INBOUND : Direction.OUTBOUND;
          try {
            LinkSettings.parse(config, direction, Protocol.RING);
            return true;
          } catch (SettingsException e) {
            return !e.faults().containsKey(key);
          }
        });
  }
}
