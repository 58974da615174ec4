package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.worker.PluginConverter;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.InboundRecord;
import java.util.Objects;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Reads messages in the link's format. */
interface ValueDecoder extends AutoCloseable {
  static ValueDecoder of(SourceConfig config, ValueConverter converter) {
    return switch (config.format().format()) {
      case Formats.BYTES ->
          (message, assembler) -> {
            assembler.addValue(
                message, new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, message.value()));
            return 1;
          };
      case Formats.CONVERTER -> new Converted(config.converter().open());
      default -> new Samples(new SampleLayouts(config, converter), new SampleBatch());
    };
  }

  /**
   * Adds a whole message to the assembler, or throws and adds nothing. It is never a tombstone.
   *
   * @return how many samples it held, with those of any followers that were taken too
   * @throws FormatException if it is malformed
   * @throws DataException if a converter cannot read it, or Kafka would not take it
   * @throws RetriableException if a converter cannot read it yet
   */
  int decode(InboundRecord message, RecordAssembler assembler);

  /**
   * The layout of the samples that have this description, or null if the format holds none.
   *
   * @throws FormatException if the source cannot take them
   */
  default @Nullable SampleLayout layoutOf(@Nullable Description description) {
    return null;
  }

  @Override
  default void close() {}

  /** A format of samples. */
  record Samples(SampleLayouts layouts, SampleBatch batch) implements ValueDecoder {
    @Override
    public int decode(InboundRecord message, RecordAssembler assembler) {
      SampleLayout layout = assembler.layoutOf(message);
      layout.decode(message, batch);
      return batch.size() + assembler.addSamples(message, batch, layout);
    }

    @Override
    public SampleLayout layoutOf(@Nullable Description description) {
      return layouts.of(description);
    }
  }

  /** {@code format=converter}. */
  record Converted(PluginConverter converter) implements ValueDecoder {
    @Override
    public int decode(InboundRecord message, RecordAssembler assembler) {
      var headers = new RecordHeaders();
      message.headers().forEach(header -> headers.add(header.name(), header.value()));
      assembler.addValue(
          message,
          converter.read(
              assembler.partition.topic, headers, Objects.requireNonNull(message.value())));
      return 1;
    }

    @Override
    public void close() {
      converter.close();
    }
  }
}
