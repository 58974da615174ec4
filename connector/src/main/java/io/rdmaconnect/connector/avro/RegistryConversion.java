package io.rdmaconnect.connector.avro;

import static java.util.Objects.requireNonNull;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.avro.registry.RegisteredSchema;
import io.rdmaconnect.connector.avro.registry.RegistryException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema.Parser;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds each record's schema in the registry. Public only so that the converter can load it. */
public final class RegistryConversion implements AvroConversion {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryAvroConverter.class);
  private static final int MAX_CACHED = 1000;
  private static final int MAX_MESSAGE_CHARS = 1000;

  private record TopicSchema(String topic, @Nullable Schema schema) {}

  /**
   * Ids count from 1 in each of a registry's contexts, and the topic's subject picks the context.
   */
  private record TopicId(String topic, SchemaId id) {}

  private record SubjectWriter(
      TopicSchema source, String subject, AvroWriter writer, long madeNanos) {}

  private final Map<TopicSchema, SubjectWriter> writers = new HashMap<>();
  private final Map<TopicId, AvroReader> readers = new HashMap<>();
  private @Nullable SubjectWriter last;
  private @Nullable AvroConfig config;
  private @Nullable RetryingRegistryClient registry;
  private boolean isKey;

  private final boolean waits;

  public RegistryConversion() {
    this(true);
  }

  /**
   * One that does not wait for a registry throws its {@link RegistryException}, as a command needs.
   */
  public RegistryConversion(boolean waits) {
    this.waits = waits;
  }

  @Override
  public ConfigDef config() {
    return AvroConfig.definition();
  }

  @Override
  public void configure(Map<String, ?> values, boolean isKey) {
    this.isKey = isKey;
    config = AvroConfig.parse(values, isKey);
    registry = new RetryingRegistryClient(config.registry(), waits);
    List<String> ignored = AvroConfig.ignoredKeys(values);
    // A command's config also holds the keys of its Kafka client.
    if (waits && !ignored.isEmpty()) {
      LOG.warn(
          "The Avro converter ignores the keys {}. Remove them, or check their spelling in"
              + " docs/configuration.md.",
          SafeText.shorten(ignored.toString(), MAX_MESSAGE_CHARS));
    }
  }

  @Override
  public byte[] write(String topic, @Nullable Schema schema, Object value) {
    SubjectWriter output =
        writerFor(new TopicSchema(topic, schema == null ? plainSchemaOf(value) : schema));
    try {
      return output.writer().write(value);
    } catch (DataException fault) {
      throw new DataException(
          "The record does not fit the schema of subject '%s': %s"
              .formatted(output.subject(), fault.getMessage()));
    }
  }

  private static @Nullable Schema plainSchemaOf(Object value) {
    Schema.Type type = ConnectSchema.schemaType(value.getClass());
    return type != null && type.isPrimitive() ? new ConnectSchema(type) : null;
  }

  private SubjectWriter writerFor(TopicSchema source) {
    // A Connect schema's hash walks all its fields, but equality starts with identity.
    SubjectWriter output =
        last != null && last.source().equals(source) ? last : writers.get(source);
    if (output == null || isStale(output)) {
      output = resolve(source, requireNonNull(config));
      remember(writers, source, output);
    }
    last = output;
    return output;
  }

  private boolean isStale(SubjectWriter output) {
    AvroConfig settings = requireNonNull(config);
    return settings.useLatest()
        && System.nanoTime() - output.madeNanos() > settings.registry().latestLifetime().toNanos();
  }

  private SubjectWriter resolve(TopicSchema source, AvroConfig settings) {
    String subject =
        settings
            .subjects()
            .forWriting(source.topic(), () -> derive(source, settings), requireNonNull(registry));
    AvroWriter writer;
    if (!settings.autoRegister() && (settings.fixedSchemaId() >= 0 || settings.useLatest())) {
      RegisteredSchema given =
          call(
              client ->
                  settings.fixedSchemaId() >= 0
                      ? client.forWriting(settings.fixedSchemaId(), subject)
                      : client.latest(subject));
      writer =
          use(
              given,
              avro -> {
                AvroSchemas.checkFinite(avro);
                return new AvroWriter(new SchemaId.Serial(given.id()), avro);
              });
    } else {
      org.apache.avro.Schema avro = derive(source, settings);
      String text = avro.toString();
      int id =
          call(
              client ->
                  settings.autoRegister()
                      ? client.register(subject, text)
                      : client.lookUp(subject, text));
      writer = new AvroWriter(new SchemaId.Serial(id), avro);
    }
    return new SubjectWriter(source, subject, writer, System.nanoTime());
  }

  private static org.apache.avro.Schema derive(TopicSchema source, AvroConfig settings) {
    if (source.schema() == null) {
      throw new DataException(
          "A map or list with no schema has no Avro type. Give the record a schema, or register one and set auto.register.schemas=false and use.latest.version=true.");
    }
    return AvroSchemas.of(source.schema(), settings.mapping());
  }

  @Override
  public SchemaAndValue read(String topic, @Nullable Headers headers, byte[] bytes) {
    Header header =
        headers == null
            ? null
            : headers.lastHeader(isKey ? "__key_schema_id" : "__value_schema_id");
    ByteBuffer payload = ByteBuffer.wrap(bytes);
    SchemaId id =
        SchemaId.read(
            header == null || header.value() == null ? payload : ByteBuffer.wrap(header.value()));
    var key = new TopicId(topic, id);
    AvroReader reader = readers.get(key);
    if (reader == null) {
      AvroConfig settings = requireNonNull(config);
      reader = use(fetch(key, settings), avro -> new AvroReader(avro, settings.mapping()));
      remember(readers, key, reader);
    }
    return reader.read(bytes, payload.position());
  }

  private RegisteredSchema fetch(TopicId key, AvroConfig settings) {
    return switch (key.id()) {
      case SchemaId.Serial(int serial) -> {
        String subject = settings.subjects().forReading(key.topic(), requireNonNull(registry));
        yield call(client -> client.forReading(serial, subject));
      }
      case SchemaId.Guid(UUID guid) -> call(client -> client.forReading(guid));
    };
  }

  private static <T> T use(RegisteredSchema registered, Function<org.apache.avro.Schema, T> use) {
    try {
      // Registries accept names and defaults that Avro's own rules forbid.
      Parser parser = new Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
      registered.references().forEach(parser::parse);
      return use.apply(parser.parse(registered.text()));
    } catch (RuntimeException fault) {
      String cause = SafeText.shorten(String.valueOf(fault.getMessage()), MAX_MESSAGE_CHARS);
      throw new DataException("Cannot use the registry's schema " + registered.id() + ": " + cause);
    }
  }

  private <T> T call(RetryingRegistryClient.Call<T> call) {
    return requireNonNull(registry).call(call);
  }

  private static <K, V> void remember(Map<K, V> cache, K key, V value) {
    if (cache.size() >= MAX_CACHED) {
      cache.clear();
    }
    cache.put(key, value);
  }

  @Override
  public void close() {
    if (registry != null) {
      registry.close();
    }
  }
}
