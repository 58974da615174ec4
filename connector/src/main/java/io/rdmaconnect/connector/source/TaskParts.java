package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.connector.source.offsets.OffsetReader;
import io.rdmaconnect.connector.source.offsets.SubmittedRecords;
import io.rdmaconnect.formats.Signals;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What all the streams of one task share. */
final class TaskParts implements AutoCloseable {
  final SourceConfig config;
  final SourceMetrics metrics = new SourceMetrics(null);
  final RateLimitedLog rejections =
      new RateLimitedLog(LoggerFactory.getLogger(StreamRejections.class)::warn);
  final SubmittedRecords submitted;
  final OffsetReader offsets;
  final KeyHeaderFactory factory;
  final ValueConverter converter;
  final RecordSizes sizes;
  final TopicInspector inspector;
  final ValueDecoder decoder;

  /** Null unless runs are recorded. */
  final @Nullable RunWriter runs;

  TaskParts(SourceConfig config, OffsetStorageReader storage, boolean exactlyOnce) {
    this.config = config;
    submitted = new SubmittedRecords(config.maxUnconfirmedRecords(), config.maxUnconfirmedBytes());
    offsets = new OffsetReader(storage);
    factory = new KeyHeaderFactory(config);
    converter = new ValueConverter(config.clients().valueConverter());
    sizes = RecordSizes.ofRows(Signals.UNDECLARED, converter);
    inspector = new TopicInspector(config.id(), config.clients().producerConnection());
    decoder = ValueDecoder.of(config, converter);
    runs = config.runsTopic().isEmpty() ? null : new RunWriter(this, exactlyOnce);
  }

  @Override
  public void close() {
    try (converter;
        inspector;
        runs) {
      decoder.close();
    }
  }
}
