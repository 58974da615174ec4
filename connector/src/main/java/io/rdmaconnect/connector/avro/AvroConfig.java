package io.rdmaconnect.connector.avro;

import io.rdmaconnect.common.config.ConfigValues;
import io.rdmaconnect.connector.avro.registry.Credentials;
import io.rdmaconnect.connector.avro.registry.RegistrySettings;
import io.rdmaconnect.connector.avro.registry.RegistryUrl;
import io.rdmaconnect.connector.avro.registry.TlsStores;
import io.rdmaconnect.connector.config.ConfigDefs;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** The converter's settings, valid once made. A fixed schema id of -1 means none. */
record AvroConfig(
    RegistrySettings registry,
    Subjects subjects,
    SchemaMapping mapping,
    boolean autoRegister,
    boolean useLatest,
    int fixedSchemaId) {

  static ConfigDef definition() {
    return ConfigDefs.of(List.of(AvroKey.values()), AvroKey.URL);
  }

  static AvroConfig parse(Map<String, ?> config, boolean isKey) {
    Map<String, String> texts = new HashMap<>();
    // AbstractConfig resolves config providers. It must not log, as a URL may hold a password.
    new AbstractConfig(definition(), config, false)
        .values()
        .forEach((key, value) -> texts.put(key, ConfigDefs.textOf(value)));
    texts.values().removeIf(String::isEmpty);
    var values = new ConfigValues(texts);
    int latestSeconds = values.number(AvroKey.LATEST_TTL);
    RegistrySettings registry =
        new RegistrySettings(
            RegistryUrl.parseList(values.text(AvroKey.URL)),
            credentials(texts),
            tls(texts),
            values.millis(AvroKey.CONNECT_TIMEOUT),
            values.millis(AvroKey.READ_TIMEOUT),
            values.number(AvroKey.RETRIES),
            values.millis(AvroKey.RETRY_WAIT),
            values.millis(AvroKey.MAX_RETRY_WAIT),
            latestSeconds < 0 ? RegistrySettings.FOR_EVER : Duration.ofSeconds(latestSeconds),
            values.flag(AvroKey.NORMALIZE),
            values.flag(AvroKey.RULES_OFF));
    return new AvroConfig(
        registry,
        subjects(values, isKey),
        values.choice(AvroKey.MAPPING, SchemaMapping.class),
        values.flag(AvroKey.AUTO_REGISTER),
        values.flag(AvroKey.USE_LATEST),
        values.number(AvroKey.USE_ID));
  }

  /** The given keys that the converter lacks, without those that the worker itself reads. */
  static List<String> ignoredKeys(Map<String, ?> config) {
    Set<String> known = definition().names();
    return config.keySet().stream()
        .filter(key -> !known.contains(key))
        .filter(key -> !key.matches("converter\\.type|plugin\\.version|config\\.providers.*"))
        .sorted()
        .toList();
  }

  private static Subjects subjects(ConfigValues values, boolean isKey) {
    String fallback = values.text(AvroKey.FALLBACK_STRATEGY);
    return new Subjects(
        SubjectStrategy.named(values.text(isKey ? AvroKey.KEY_STRATEGY : AvroKey.VALUE_STRATEGY)),
        fallback.equals("NONE") ? null : SubjectStrategy.valueOf(fallback),
        values.text(AvroKey.KAFKA_CLUSTER),
        isKey);
  }

  private static Credentials credentials(Map<String, String> texts) {
    String userKey = AvroKey.USER_INFO.key();
    String token = texts.get(AvroKey.TOKEN.key());
    String userInfo = texts.getOrDefault(userKey, texts.get(AvroKey.OLD_USER_INFO.key()));
    String source = texts.get(AvroKey.BASIC_SOURCE.key());
    if (userInfo == null && token == null && "SASL_INHERIT".equalsIgnoreCase(source)) {
      userInfo = JaasCredentials.userInfo(texts.get(AvroKey.JAAS.key()));
    }
    if (token != null && userInfo != null) {
      throw ConfigDefs.invalid(AvroKey.TOKEN.key(), "Set either it or " + userKey + ", not both.");
    }
    if (userInfo == null && "USER_INFO".equalsIgnoreCase(source)) {
      throw ConfigDefs.invalid(AvroKey.BASIC_SOURCE.key(), "USER_INFO needs " + userKey + ".");
    }
    Credentials credentials =
        token != null
            ? Credentials.bearer(token)
            : userInfo != null ? Credentials.basic(userInfo) : Credentials.FROM_URL;
    String cluster = texts.get(AvroKey.CLUSTER.key());
    String pool = texts.get(AvroKey.POOL.key());
    credentials = cluster == null ? credentials : credentials.with("target-sr-cluster", cluster);
    return pool == null ? credentials : credentials.with("Confluent-Identity-Pool-Id", pool);
  }

  private static SSLContext tls(Map<String, String> texts) {
    TlsStores stores = new TlsStores();
    String key = AvroKey.TRUST_STORE.key();
    try {
      if (texts.containsKey(key)) {
        stores.trust(Path.of(texts.get(key)), texts.get(AvroKey.TRUST_PASSWORD.key()));
      }
      key = AvroKey.KEY_STORE.key();
      if (texts.containsKey(key)) {
        String password = texts.get(AvroKey.STORE_PASSWORD.key());
        stores.identify(Path.of(texts.get(key)), password, texts.get(AvroKey.KEY_PASSWORD.key()));
      }
      return stores.context();
    } catch (IOException | GeneralSecurityException fault) {
      String cause = "Cannot load " + texts.get(key) + " (" + fault + ").";
      throw ConfigDefs.invalid(key, cause + " Check the file and its password.");
    }
  }
}
