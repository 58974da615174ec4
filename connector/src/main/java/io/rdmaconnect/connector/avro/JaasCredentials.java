package io.rdmaconnect.connector.avro;

import io.rdmaconnect.connector.config.ConfigDefs;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.jspecify.annotations.Nullable;

/** Finds the user and password of a Kafka client's login, for {@code SASL_INHERIT}. */
final class JaasCredentials {
  private JaasCredentials() {}

  /** As {@code user:password}. With no entry, they are those of the JVM's {@code KafkaClient}. */
  static String userInfo(@Nullable String entry) {
    Map<String, ?> options;
    try {
      Map<String, ?> config =
          entry == null ? Map.of() : Map.of(AvroKey.JAAS.key(), new Password(entry));
      options =
          JaasContext.loadClientContext(config).configurationEntries().getFirst().getOptions();
    } catch (IllegalArgumentException | SecurityException | KafkaException mayQuoteThePassword) {
      options = Map.of();
    }
    if (options.get("username") instanceof String user
        && options.get("password") instanceof String password) {
      return user + ":" + password;
    }
    throw ConfigDefs.invalid(
        AvroKey.JAAS.key(),
        "SASL_INHERIT needs a login, written as MODULE required username=\"...\" password=\"...\";");
  }
}
