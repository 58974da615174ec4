package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.config.LinkConverter;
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
interface Decoder extends AutoCloseable {
  static Decoder of(SourceConfig config) {
    return switch (config.format().format()) {
      case Formats.BYTES ->
          (message, feed) -> {
            feed.addValue(message, Schema.OPTIONAL_BYTES_SCHEMA, message.value());
            return 1;
          };
      case Formats.CONVERTER -> new Converted(config.converter().open());
      default ->
          new Samples(config.format().newCodec(), config.format().signals(), new SampleBatch());
    };
  }

  /**
   * Adds all of a message that is no tombstone to the feed, or throws and adds nothing.
   *
   * @return how many samples it held
   * @throws FormatException if it is malformed
   * @throws DataException if a converter cannot read it
   * @throws RetriableException if a converter cannot read it yet
   */
  int decode(InboundRecord message, Feed feed);

  default int sequenceBits() {
    return 0;
  }

  default boolean holdsSeveral() {
    return false;
  }

  @Override
  default void close() {}

  /** A format of samples. */
  record Samples(SampleCodec codec, Signals signals, SampleBatch batch) implements Decoder {
    @Override
    public int decode(InboundRecord message, Feed feed) {
      codec.decode(message.array(), message.valueOffset(), message.valueLength(), batch);
      if (!signals.isDeclared()) {
        for (int i = 0; i < batch.size(); i++) {
          batch.get(i).conformTo(signals);
        }
      }
      feed.addSamples(message, batch);
      return batch.size();
    }

    @Override
    public int sequenceBits() {
      return codec.sequenceBits();
    }

    @Override
    public boolean holdsSeveral() {
      return codec.holdsSeveral();
    }
  }

  /** {@code format=converter}. */
  record Converted(LinkConverter converter) implements Decoder {
    @Override
    public int decode(InboundRecord message, Feed feed) {
      var headers = new RecordHeaders();
      message.headers().forEach(header -> headers.add(header.name(), header.value()));
      SchemaAndValue read =
          converter.read(feed.stream.topic, headers, Objects.requireNonNull(message.value()));
      feed.addValue(message, read.schema(), read.value());
      return 1;
    }

    @Override
    public void close() {
      converter.close();
    }
  }
}
