package io.rdmaconnect.it;

import io.rdmaconnect.lab.kafka.ConnectorConfig;

/** The settings that change a record's path through the worker. */
record FaultMixSettings(
    boolean tolerant,
    Boundary boundary,
    int samplesPerRecord,
    boolean transforms,
    Converter converter) {
  private static final String TRANSFORMS = "org.apache.kafka.connect.transforms.";

  /** Where an exactly-once worker ends its transactions, or none for an ordinary worker. */
  enum Boundary {
    NONE,
    POLL,
    INTERVAL
  }

  enum Converter {
    JSON,
    JSON_WITH_SCHEMA,
    BYTES,
    AVRO
  }

  /** Each setting goes round with a period of its own, so that a few seeds cover most pairs. */
  static FaultMixSettings ofSeed(int seed) {
    Converter converter = Converter.values()[(seed + seed / 4) % 4];
    Boundary boundary = Boundary.values()[seed % 5 < 3 ? 0 : seed % 5 - 2];
    return new FaultMixSettings(
        seed % 3 != 2,
        seed >= 10 && seed % 5 == 1 ? Boundary.POLL : boundary,
        converter != Converter.BYTES && seed % 7 >= 4 ? 7 : 1,
        seed / 3 % 2 == 1,
        converter);
  }

  boolean isExactlyOnce() {
    return boundary != Boundary.NONE;
  }

  boolean needsRegistry() {
    return converter == Converter.AVRO;
  }

  ConnectorConfig source(ConnectorConfig base, String registry) {
    ConnectorConfig source =
        withConverter(base, registry).with("samples.per.record", samplesPerRecord);
    if (converter != Converter.BYTES) {
      source = source.with("signals", "2f");
    }
    if (boundary == Boundary.INTERVAL) {
      source =
          source
              .with("transaction.boundary", "interval")
              .with("transaction.boundary.interval.ms", 700);
    }
    return !transforms
        ? source
        : source
            .with("transforms", "mark,drop")
            .with("transforms.mark.type", TRANSFORMS + "InsertHeader")
            .with("transforms.mark.header", "bay")
            .with("transforms.mark.value.literal", "4")
            .with("transforms.drop.type", TRANSFORMS + "Filter")
            .with("transforms.drop.predicate", "null")
            .with("predicates", "null")
            .with("predicates.null.type", TRANSFORMS + "predicates.RecordIsTombstone");
  }

  ConnectorConfig sink(ConnectorConfig base, String registry) {
    return withConverter(base, registry)
        .with("sink.resume", "peer")
        .with("consumer.override.isolation.level", "read_committed");
  }

  private ConnectorConfig withConverter(ConnectorConfig base, String registry) {
    ConnectorConfig config =
        base.with("errors.tolerance", tolerant ? "all" : "none").with("rdma.peer.timeout.ms", 4000);
    return switch (converter) {
      case JSON -> config;
      case JSON_WITH_SCHEMA ->
          config.with("value.converter", "org.apache.kafka.connect.json.JsonConverter");
      case BYTES -> config.ofBytes();
      case AVRO ->
          config
              .with("value.converter", "io.rdmaconnect.connector.avro.RegistryAvroConverter")
              .with("value.converter.schema.registry.url", registry);
    };
  }
}
