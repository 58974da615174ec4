package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.connector.source.offsets.OffsetReader;
import io.rdmaconnect.connector.source.offsets.SubmittedRecords;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.slf4j.LoggerFactory;

/** What all the streams of one task share. */
final class TaskParts implements AutoCloseable {
  final SourceConfig config;
  final SourceMetrics metrics = new SourceMetrics(null);
  final RateLimitedLog rejections =
      new RateLimitedLog(LoggerFactory.getLogger(StreamRejections.class)::warn);
  final SubmittedRecords submitted;
  final OffsetReader offsets;
  final SampleStructs structs;
  final KeyHeaderFactory factory;
  final ValueConverter converter;
  final RecordSizes sizes;
  final TopicInspector inspector;
  final ValueDecoder decoder;

  TaskParts(SourceConfig config, OffsetStorageReader storage) {
    this.config = config;
    submitted = new SubmittedRecords(config.maxUnconfirmedRecords(), config.maxUnconfirmedBytes());
    offsets = new OffsetReader(storage);
    structs = new SampleStructs(config.format().signals());
    factory = new KeyHeaderFactory(config);
    converter = new ValueConverter(config.clients().valueConverter());
    sizes = new RecordSizes(config.format().signals(), converter);
    inspector = new TopicInspector(config.id(), config.clients().producer());
    decoder = ValueDecoder.of(config);
  }

  @Override
  public void close() {
    try (converter;
        inspector) {
      decoder.close();
    }
  }
}
