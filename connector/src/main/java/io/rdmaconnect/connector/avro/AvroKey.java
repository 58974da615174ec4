package io.rdmaconnect.connector.avro;

import io.rdmaconnect.common.config.ConfigKey;
import io.rdmaconnect.common.config.ConfigKey.Importance;
import io.rdmaconnect.common.config.Declared;
import io.rdmaconnect.common.config.Rule;
import io.rdmaconnect.connector.avro.registry.Credentials;
import io.rdmaconnect.connector.avro.registry.RegistryUrl;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The converter's keys, which have Confluent's names, except for the one of the mapping. */
enum AvroKey implements Declared {
  URL(
      declare("schema.registry.url", parsedBy(Rule.Type.LIST, "", RegistryUrl::parseList), null),
      "The URLs of the registry's servers, tried in turn. It must be set."),
  AUTO_REGISTER(
      declare("auto.register.schemas", Rule.flag(), "true"),
      "Whether to register a schema that the subject lacks."),
  USE_LATEST(
      declare("use.latest.version", Rule.flag(), "false"),
      "With auto.register.schemas=false, whether to write with the subject's latest version."),
  USE_ID(
      declare("use.schema.id", atLeast(-1), "-1"),
      "With auto.register.schemas=false, the id of the schema to write with."),
  LATEST_TTL(
      declare("latest.cache.ttl.sec", atLeast(-1), "-1"),
      "How long the latest version is kept. -1 is until the task stops."),
  NORMALIZE(
      declare("normalize.schemas", Rule.flag(), "false"),
      "Whether the registry normalizes a schema before it compares."),
  MAPPING(
      declare("schema.mapping", Rule.oneOf("basic", "confluent"), "basic"),
      "confluent maps unions, defaults, enums and optional values as Confluent's converter does. It may give a subject a new or incompatible version."),
  RULES_OFF(
      declare("rule.executors._default_.disabled", Rule.flag(), "false"),
      "Whether to use a schema that has data contract rules, without running them."),
  KEY_STRATEGY(
      declare("key.subject.name.strategy", strategy(), "TopicNameStrategy"),
      "How a key's subject is named."),
  VALUE_STRATEGY(
      declare("value.subject.name.strategy", strategy(), "TopicNameStrategy"),
      "How a value's subject is named."),
  FALLBACK_STRATEGY(
      declare(
          "subject.name.strategy.fallback.type",
          Rule.oneOf("TOPIC", "RECORD", "TOPIC_RECORD", "NONE"),
          "TOPIC"),
      "With AssociatedNameStrategy, how to name the subject of a topic that has no association."),
  KAFKA_CLUSTER(
      declare("subject.name.strategy.kafka.cluster.id", Rule.any(Rule.Type.TEXT), "-"),
      "With AssociatedNameStrategy, the Kafka cluster whose associations count. - is any."),
  BASIC_SOURCE(
      declare(
          "basic.auth.credentials.source", Rule.oneOf("URL", "USER_INFO", "SASL_INHERIT"), "URL"),
      "Where the user and password are given. basic.auth.user.info is used whenever it is set."),
  USER_INFO(declare("basic.auth.user.info", userInfo(), null), "The credentials for basic auth."),
  OLD_USER_INFO(
      declare("schema.registry.basic.auth.user.info", userInfo(), null),
      "The older name of basic.auth.user.info."),
  JAAS(
      declare("sasl.jaas.config", secret(), null),
      "With SASL_INHERIT, the login that has the user and password. Unset, it is the JVM's KafkaClient entry."),
  BEARER_SOURCE(
      declare("bearer.auth.credentials.source", Rule.oneOf("STATIC_TOKEN"), "STATIC_TOKEN"),
      "Where the token comes from. There is no OAuth flow."),
  TOKEN(
      declare("bearer.auth.token", parsedBy(Rule.Type.SECRET, "", Credentials::bearer), null),
      "A fixed token for bearer auth."),
  CLUSTER(
      declare("bearer.auth.logical.cluster", header(), null),
      "Sent as the header target-sr-cluster."),
  POOL(
      declare("bearer.auth.identity.pool.id", header(), null),
      "Sent as the header Confluent-Identity-Pool-Id."),
  TRUST_STORE(
      declare("schema.registry.ssl.truststore.location", Rule.any(Rule.Type.TEXT), null),
      "A JKS, PKCS12 or PEM file of the certificates to trust. Unset, Java's own are trusted."),
  TRUST_PASSWORD(
      declare("schema.registry.ssl.truststore.password", secret(), null),
      "The trust store's password."),
  KEY_STORE(
      declare("schema.registry.ssl.keystore.location", Rule.any(Rule.Type.TEXT), null),
      "A JKS or PKCS12 file with the client's key."),
  STORE_PASSWORD(
      declare("schema.registry.ssl.keystore.password", secret(), null),
      "The key store's password."),
  KEY_PASSWORD(
      declare("schema.registry.ssl.key.password", secret(), null),
      "The key's password, if it is not the store's."),
  CONNECT_TIMEOUT(
      declare("http.connect.timeout.ms", atLeast(1), "5000"), "How long to wait for a connection."),
  READ_TIMEOUT(
      declare("http.read.timeout.ms", atLeast(1), "30000"), "How long to wait for a whole answer."),
  RETRIES(
      declare("max.retries", atLeast(0), "3"),
      "How many more rounds of the URLs to try between two warnings. The wait itself has no end."),
  RETRY_WAIT(
      declare("retries.wait.ms", atLeast(1), "1000"),
      "The first wait between two rounds. It doubles with each."),
  MAX_RETRY_WAIT(
      declare("retries.max.wait.ms", atLeast(1), "20000"), "The longest wait between rounds.");

  @SuppressWarnings("ImmutableEnumChecker") // A declaration never changes.
  private final ConfigKey declaration;

  AvroKey(ConfigKey key, String help) {
    declaration = key.withHelp(help);
  }

  private static ConfigKey declare(String name, Rule rule, @Nullable String defaultValue) {
    boolean first = name.equals("schema.registry.url") || name.equals("auto.register.schemas");
    return new ConfigKey(
        name, rule, defaultValue, "Avro converter", first ? Importance.HIGH : Importance.LOW, "");
  }

  @Override
  public ConfigKey declaration() {
    return declaration;
  }

  String key() {
    return declaration.name();
  }

  private static Rule atLeast(int min) {
    return Rule.integer(min, Integer.MAX_VALUE);
  }

  private static Rule strategy() {
    return parsedBy(Rule.Type.TEXT, SubjectStrategy.CLASS_NAMES, SubjectStrategy::named);
  }

  private static Rule secret() {
    return Rule.any(Rule.Type.SECRET);
  }

  private static Rule userInfo() {
    return parsedBy(Rule.Type.SECRET, "user:password", Credentials::basic);
  }

  private static Rule header() {
    return parsedBy(Rule.Type.TEXT, "", value -> Credentials.FROM_URL.with("any", value));
  }

  /** The parser's exception must not repeat the text, which may hold a secret. */
  private static Rule parsedBy(Rule.Type type, String allowed, Consumer<String> parser) {
    return Rule.of(
        type,
        allowed,
        text -> {
          parser.accept(text);
          return text;
        });
  }
}
