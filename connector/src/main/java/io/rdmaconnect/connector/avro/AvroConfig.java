package io.rdmaconnect.connector.avro;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LIST;
import static org.apache.kafka.common.config.ConfigDef.Type.PASSWORD;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import io.rdmaconnect.connector.avro.registry.Credentials;
import io.rdmaconnect.connector.avro.registry.RegistrySettings;
import io.rdmaconnect.connector.avro.registry.RegistryUrl;
import io.rdmaconnect.connector.avro.registry.TlsStores;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/**
 * The converter's keys, which have Confluent's names.
 *
 * @param fixedSchemaId the id to write with, or -1 to find one
 */
record AvroConfig(
    RegistrySettings registry,
    SubjectStrategy strategy,
    boolean autoRegister,
    boolean useLatest,
    int fixedSchemaId) {
  private static final String URL = "schema.registry.url";
  private static final String AUTO_REGISTER = "auto.register.schemas";
  private static final String USE_LATEST = "use.latest.version";
  private static final String USE_ID = "use.schema.id";
  private static final String LATEST_TTL = "latest.cache.ttl.sec";
  private static final String NORMALIZE = "normalize.schemas";
  private static final String KEY_STRATEGY = "key.subject.name.strategy";
  private static final String VALUE_STRATEGY = "value.subject.name.strategy";
  private static final String BASIC_SOURCE = "basic.auth.credentials.source";
  private static final String USER_INFO = "basic.auth.user.info";
  private static final String OLD_USER_INFO = "schema.registry.basic.auth.user.info";
  private static final String BEARER_SOURCE = "bearer.auth.credentials.source";
  private static final String TOKEN = "bearer.auth.token";
  private static final String CLUSTER = "bearer.auth.logical.cluster";
  private static final String POOL = "bearer.auth.identity.pool.id";
  private static final String TRUST_STORE = "schema.registry.ssl.truststore.location";
  private static final String TRUST_PASSWORD = "schema.registry.ssl.truststore.password";
  private static final String KEY_STORE = "schema.registry.ssl.keystore.location";
  private static final String STORE_PASSWORD = "schema.registry.ssl.keystore.password";
  private static final String KEY_PASSWORD = "schema.registry.ssl.key.password";
  private static final String CONNECT_TIMEOUT = "http.connect.timeout.ms";
  private static final String READ_TIMEOUT = "http.read.timeout.ms";
  private static final String RETRIES = "max.retries";
  private static final String RETRY_WAIT = "retries.wait.ms";
  private static final String MAX_RETRY_WAIT = "retries.max.wait.ms";

  static ConfigDef definition() {
    ConfigDef.Validator strategy = check(value -> SubjectStrategy.named((String) value));
    ConfigDef.Validator userInfo = check(value -> Credentials.basic(((Password) value).value()));
    ConfigDef.Validator header = check(value -> Credentials.FROM_URL.with("any", (String) value));
    return new ConfigDef()
        .define(
            URL,
            LIST,
            ConfigDef.NO_DEFAULT_VALUE,
            (key, value) -> urls(value),
            HIGH,
            "The URLs of the registry's servers, tried in turn.")
        .define(
            AUTO_REGISTER,
            BOOLEAN,
            true,
            HIGH,
            "Whether to register a schema that the subject lacks.")
        .define(
            USE_LATEST,
            BOOLEAN,
            false,
            LOW,
            "With auto.register.schemas=false, whether to write with the subject's latest version.")
        .define(
            USE_ID,
            INT,
            -1,
            atLeast(-1),
            LOW,
            "With auto.register.schemas=false, the id of the schema to write with.")
        .define(
            LATEST_TTL,
            INT,
            -1,
            atLeast(-1),
            LOW,
            "How long the latest version is kept. -1 is until the task stops.")
        .define(
            NORMALIZE,
            BOOLEAN,
            false,
            LOW,
            "Whether the registry normalizes a schema before it compares.")
        .define(
            KEY_STRATEGY,
            STRING,
            "TopicNameStrategy",
            strategy,
            LOW,
            "How a key's subject is named.")
        .define(
            VALUE_STRATEGY,
            STRING,
            "TopicNameStrategy",
            strategy,
            LOW,
            "How a value's subject is named.")
        .define(
            BASIC_SOURCE,
            STRING,
            "URL",
            ConfigDef.CaseInsensitiveValidString.in("URL", "USER_INFO"),
            LOW,
            "Where the user and password stand. basic.auth.user.info is used whenever it is set.")
        .define(
            USER_INFO,
            PASSWORD,
            null,
            userInfo,
            LOW,
            "The credentials for basic auth, as user:password.")
        .define(
            OLD_USER_INFO, PASSWORD, null, userInfo, LOW, "The older name of basic.auth.user.info.")
        .define(
            BEARER_SOURCE,
            STRING,
            "STATIC_TOKEN",
            ConfigDef.CaseInsensitiveValidString.in("STATIC_TOKEN"),
            LOW,
            "Where the token comes from. Only bearer.auth.token is offered.")
        .define(
            TOKEN,
            PASSWORD,
            null,
            check(value -> Credentials.bearer(((Password) value).value())),
            LOW,
            "The token for bearer auth.")
        .define(CLUSTER, STRING, null, header, LOW, "Sent as the header target-sr-cluster.")
        .define(POOL, STRING, null, header, LOW, "Sent as the header Confluent-Identity-Pool-Id.")
        .define(
            TRUST_STORE,
            STRING,
            null,
            LOW,
            "A JKS, PKCS12 or PEM file of the certificates to trust. Unset, Java's own are.")
        .define(TRUST_PASSWORD, PASSWORD, null, LOW, "The trust store's password.")
        .define(KEY_STORE, STRING, null, LOW, "A JKS or PKCS12 file with the client's key.")
        .define(STORE_PASSWORD, PASSWORD, null, LOW, "The key store's password.")
        .define(KEY_PASSWORD, PASSWORD, null, LOW, "The key's password, if it is not the store's.")
        .define(CONNECT_TIMEOUT, INT, 5000, atLeast(1), LOW, "How long to wait for a connection.")
        .define(READ_TIMEOUT, INT, 30_000, atLeast(1), LOW, "How long to wait for a whole answer.")
        .define(
            RETRIES,
            INT,
            3,
            atLeast(1),
            LOW,
            "How many more rounds of the URLs to try between two warnings. The wait itself has no end.")
        .define(
            RETRY_WAIT,
            INT,
            1000,
            atLeast(1),
            LOW,
            "The first wait between two rounds. It doubles with each.")
        .define(
            MAX_RETRY_WAIT, INT, 20_000, atLeast(1), LOW, "The longest wait between two rounds.");
  }

  private static ConfigDef.Validator check(Consumer<Object> parse) {
    return (key, value) -> {
      try {
        if (value != null && !(value instanceof Password password && password.value().isEmpty())) {
          parse.accept(value);
        }
      } catch (IllegalArgumentException fault) {
        throw invalid(key, String.valueOf(fault.getMessage()));
      }
    };
  }

  /** Unlike Kafka's usual message, this does not repeat the value. */
  private static ConfigException invalid(String key, String cause) {
    return new ConfigException("Invalid " + key + ". " + cause);
  }

  private static List<RegistryUrl> urls(@Nullable Object value) {
    if (!(value instanceof List<?> list) || list.isEmpty()) {
      throw invalid(URL, "Give the registry's URL, such as http://localhost:8081.");
    }
    try {
      return list.stream().map(url -> RegistryUrl.parse(url.toString())).toList();
    } catch (IllegalArgumentException fault) {
      throw invalid(URL, String.valueOf(fault.getMessage()));
    }
  }

  static AvroConfig parse(Map<String, ?> values, boolean isKey) {
    // Not logged, as a URL may hold a password.
    AbstractConfig config = new AbstractConfig(definition(), values, false);
    int latestSeconds = config.getInt(LATEST_TTL);
    RegistrySettings registry =
        new RegistrySettings(
            urls(config.getList(URL)),
            credentials(config),
            tls(config),
            Duration.ofMillis(config.getInt(CONNECT_TIMEOUT)),
            Duration.ofMillis(config.getInt(READ_TIMEOUT)),
            config.getInt(RETRIES),
            Duration.ofMillis(config.getInt(RETRY_WAIT)),
            Duration.ofMillis(config.getInt(MAX_RETRY_WAIT)),
            latestSeconds < 0
                ? Duration.ofNanos(Long.MAX_VALUE)
                : Duration.ofSeconds(latestSeconds),
            config.getBoolean(NORMALIZE));
    return new AvroConfig(
        registry,
        SubjectStrategy.named(config.getString(isKey ? KEY_STRATEGY : VALUE_STRATEGY)),
        config.getBoolean(AUTO_REGISTER),
        config.getBoolean(USE_LATEST),
        config.getInt(USE_ID));
  }

  private static Credentials credentials(AbstractConfig config) {
    String token = text(config, TOKEN);
    String userInfo = text(config, text(config, USER_INFO) == null ? OLD_USER_INFO : USER_INFO);
    if (token != null && userInfo != null) {
      throw invalid(TOKEN, "Set either it or " + USER_INFO + ", not both.");
    }
    if (userInfo == null && config.getString(BASIC_SOURCE).equalsIgnoreCase("USER_INFO")) {
      throw invalid(BASIC_SOURCE, "USER_INFO needs " + USER_INFO + ".");
    }
    Credentials credentials =
        token != null
            ? Credentials.bearer(token)
            : userInfo != null ? Credentials.basic(userInfo) : Credentials.FROM_URL;
    String cluster = text(config, CLUSTER);
    String pool = text(config, POOL);
    credentials = cluster == null ? credentials : credentials.with("target-sr-cluster", cluster);
    return pool == null ? credentials : credentials.with("Confluent-Identity-Pool-Id", pool);
  }

  private static SSLContext tls(AbstractConfig config) {
    TlsStores stores = new TlsStores();
    String key = TRUST_STORE;
    try {
      String trustStore = text(config, TRUST_STORE);
      if (trustStore != null) {
        stores.trust(Path.of(trustStore), text(config, TRUST_PASSWORD));
      }
      key = KEY_STORE;
      String keyStore = text(config, KEY_STORE);
      if (keyStore != null) {
        stores.identify(
            Path.of(keyStore), text(config, STORE_PASSWORD), text(config, KEY_PASSWORD));
      }
      return stores.context();
    } catch (IOException | GeneralSecurityException fault) {
      throw invalid(
          key,
          "Cannot load "
              + config.getString(key)
              + " ("
              + fault
              + "). Check the file and its password.");
    }
  }

  private static @Nullable String text(AbstractConfig config, String key) {
    Object value = config.values().get(key);
    String text = value instanceof Password password ? password.value() : (String) value;
    return text == null || text.isEmpty() ? null : text;
  }
}
