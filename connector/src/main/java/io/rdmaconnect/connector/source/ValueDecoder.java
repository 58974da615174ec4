package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.worker.PluginConverter;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.InboundRecord;
import java.util.Objects;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;

/** Reads messages in the link's format. */
interface ValueDecoder extends AutoCloseable {
  static ValueDecoder of(SourceConfig config) {
    return switch (config.format().format()) {
      case Formats.BYTES ->
          (message, assembler) -> {
            assembler.addValue(
                message, new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, message.value()));
            return 1;
          };
      case Formats.CONVERTER -> new Converted(config.converter().open());
      default ->
          new Samples(config.format().newCodec(), config.format().signals(), new SampleBatch());
    };
  }

  /**
   * Adds a whole message to the assembler, or throws and adds nothing. It is never a tombstone.
   *
   * @return how many samples it held
   * @throws FormatException if it is malformed
   * @throws DataException if a converter cannot read it, or Kafka would not take it
   * @throws RetriableException if a converter cannot read it yet
   */
  int decode(InboundRecord message, RecordAssembler assembler);

  /** How many bits of the sequence the format carries. */
  default int sequenceBits() {
    return 0;
  }

  @Override
  default void close() {}

  /** A format of samples. */
  record Samples(SampleCodec codec, Signals signals, SampleBatch batch) implements ValueDecoder {
    @Override
    public int decode(InboundRecord message, RecordAssembler assembler) {
      codec.decode(message.array(), message.valueOffset(), message.valueLength(), batch);
      if (!signals.isDeclared()) {
        for (int i = 0; i < batch.size(); i++) {
          batch.get(i).conformTo(signals);
        }
      }
      assembler.addSamples(message, batch);
      return batch.size();
    }

    @Override
    public int sequenceBits() {
      return codec.sequenceBits();
    }
  }

  /** {@code format=converter}. */
  record Converted(PluginConverter converter) implements ValueDecoder {
    @Override
    public int decode(InboundRecord message, RecordAssembler assembler) {
      var headers = new RecordHeaders();
      message.headers().forEach(header -> headers.add(header.name(), header.value()));
      SchemaAndValue read =
          converter.read(
              assembler.partition.topic, headers, Objects.requireNonNull(message.value()));
      assembler.addValue(message, read);
      return 1;
    }

    @Override
    public void close() {
      converter.close();
    }
  }
}
