package io.rdmaconnect.cli.export;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** A table in Parquet. The file's metadata has the columns' units under {@code units}, as JSON. */
final class ParquetTable extends Table {
  /** A row group is held in the heap until it is full. */
  private static final long ROW_GROUP_BYTES = 16 << 20;

  private static final int PAGE_BYTES = 64 << 10;

  /** What the library keeps for each column, however few its rows. */
  private static final int COLUMN_HEAP_BYTES = 16 << 10;

  private record Row(long nanosFromZero, long originNanos, List<@Nullable Sample> samples) {}

  private final MessageType schema;
  private final Map<String, String> metadata;
  private final ParquetWriter<Row> writer;

  ParquetTable(Streams streams, Path file) throws IOException {
    super(streams);
    ObjectNode units = JsonNodeFactory.instance.objectNode().put(TIME, "s").put(ORIGIN, "ns");
    List<Type> fields = new ArrayList<>();
    fields.add(Types.required(PrimitiveTypeName.DOUBLE).named(TIME));
    fields.add(Types.required(PrimitiveTypeName.INT64).named(ORIGIN));
    for (Column column : columns.stream().flatMap(List::stream).toList()) {
      PrimitiveTypeName type =
          column.kind() == Column.Kind.BOOLEAN
              ? PrimitiveTypeName.BOOLEAN
              : column.isWhole() ? PrimitiveTypeName.INT64 : PrimitiveTypeName.DOUBLE;
      fields.add(Types.optional(type).named(column.name()));
      if (!column.unit().isEmpty()) {
        units.put(column.name(), column.unit());
      }
    }
    if ((long) fields.size() * COLUMN_HEAP_BYTES > Runtime.getRuntime().maxMemory() / 2) {
      throw Failure.of(
          "Parquet needs more heap for "
              + fields.size()
              + " columns. Set JAVA_OPTS=-Xmx4g, or write .csv.");
    }
    schema = new MessageType("samples", fields);
    metadata =
        Map.of(
            "units",
            units.toString(),
            "time_zero",
            Instant.EPOCH.plusNanos(streams.window.zero()).toString());
    writer =
        new Builder(file)
            .withConf(new PlainParquetConfiguration())
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withDictionaryEncoding(false)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withPageSize(PAGE_BYTES)
            .build();
  }

  @Override
  void writeRow(long nanosFromZero, long originNanos, @Nullable Sample[] samples)
      throws IOException {
    writer.write(new Row(nanosFromZero, originNanos, Arrays.asList(samples)));
  }

  @Override
  void close() throws IOException {
    writer.close();
  }

  private final class Builder extends ParquetWriter.Builder<Row, Builder> {
    Builder(Path file) {
      super(new LocalOutputFile(file));
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract, and the method that replaces it calls it.
    protected WriteSupport<Row> getWriteSupport(Configuration unused) {
      return new RowSupport();
    }

    @Override
    protected WriteSupport<Row> getWriteSupport(ParquetConfiguration unused) {
      return new RowSupport();
    }
  }

  private final class RowSupport extends WriteSupport<Row> {
    private @Nullable RecordConsumer consumer;

    @Override
    @SuppressWarnings("deprecation")
    public WriteContext init(Configuration unused) {
      return new WriteContext(schema, metadata);
    }

    @Override
    public WriteContext init(ParquetConfiguration unused) {
      return new WriteContext(schema, metadata);
    }

    @Override
    public void prepareForWrite(RecordConsumer next) {
      consumer = next;
    }

    @Override
    public void write(Row row) {
      RecordConsumer out = Objects.requireNonNull(consumer);
      out.startMessage();
      out.startField(TIME, 0);
      out.addDouble((double) row.nanosFromZero() / 1e9);
      out.endField(TIME, 0);
      out.startField(ORIGIN, 1);
      out.addLong(row.originNanos());
      out.endField(ORIGIN, 1);
      int field = 2;
      for (int stream = 0; stream < columns.size(); stream++) {
        Sample sample = row.samples().get(stream);
        for (Column column : columns.get(stream)) {
          if (sample != null) {
            write(column, field, sample, out);
          }
          field++;
        }
      }
      out.endMessage();
    }

    private static void write(Column column, int field, Sample sample, RecordConsumer out) {
      out.startField(column.name(), field);
      switch (column.kind()) {
        case BOOLEAN -> out.addBoolean(column.whole(sample) != 0);
        case SEQUENCE, INTEGER -> out.addLong(column.whole(sample));
        case FLOAT, REAL, IMAGINARY -> out.addDouble(column.number(sample));
      }
      out.endField(column.name(), field);
    }
  }
}
