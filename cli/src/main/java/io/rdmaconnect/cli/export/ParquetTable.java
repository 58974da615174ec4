package io.rdmaconnect.cli.export;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.recording.SampleColumns;
import io.rdmaconnect.formats.Sample;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** A table in Parquet. The file's metadata has the columns' units under {@code units}, as JSON. */
final class ParquetTable extends Table {
  /** What the library keeps for each column, however few its rows. */
  private static final int COLUMN_HEAP_BYTES = 16 << 10;

  private final Map<String, String> metadata;
  private final ParquetFile file;
  private final Column[][] ofStreams;
  private ParquetPage[] pages;
  private int rowsInPage;

  ParquetTable(Streams streams, OutputStream out) throws IOException {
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
    metadata =
        Map.of(
            "units",
            units.toString(),
            "time_zero",
            Instant.EPOCH.plusNanos(streams.window.zero()).toString());
    ofStreams = columns.stream().map(own -> own.toArray(Column[]::new)).toArray(Column[][]::new);
    file = new ParquetFile(new MessageType("samples", fields), out);
    pages = file.newPages();
  }

  @Override
  void writeRow(long nanosFromZero, long originNanos, @Nullable Sample[] samples)
      throws IOException {
    pages[0].add(secondsBits(nanosFromZero));
    pages[1].add(originNanos);
    int field = 2;
    for (int stream = 0; stream < ofStreams.length; stream++) {
      Sample sample = samples[stream];
      for (Column column : ofStreams[stream]) {
        if (sample == null) {
          pages[field++].addEmpty();
        } else {
          pages[field++].add(column.bits(sample));
        }
      }
    }
    if (++rowsInPage == file.pageRows) {
      endPage();
    }
  }

  /** Copies the columns of the table's only stream, with no step for a row. */
  void write(SampleColumns samples) throws IOException {
    endRow();
    for (int from = 0; from < samples.count(); ) {
      int rows = Math.min(samples.count() - from, file.pageRows - rowsInPage);
      for (int i = from; i < from + rows; i++) {
        pages[0].add(secondsBits(samples.time(i) - zero));
        pages[1].add(samples.originNanos(i));
        pages[2].add(samples.sequence(i));
      }
      for (int field = 3; field < pages.length; field++) {
        pages[field].addAll(samples.words(field - 3, from, rows));
      }
      from += rows;
      rowsInPage += rows;
      if (rowsInPage == file.pageRows) {
        endPage();
      }
    }
  }

  private static long secondsBits(long nanos) {
    return Double.doubleToRawLongBits((double) nanos / 1e9);
  }

  @Override
  void close() throws IOException {
    if (rowsInPage > 0) {
      endPage();
    }
    file.finish(metadata);
  }

  private void endPage() throws IOException {
    pages = file.exchange(pages, rowsInPage);
    rowsInPage = 0;
  }
}
