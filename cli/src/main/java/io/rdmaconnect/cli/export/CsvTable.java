package io.rdmaconnect.cli.export;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.rdmaconnect.common.Formulas;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.Sample;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as delimited text in UTF-8. Each number has the digits that read back to the same bits.
 */
final class CsvTable extends Table {
  private final CsvGenerator csv;

  CsvTable(Streams streams, char separator, OutputStream out) throws IOException {
    super(streams);
    csv =
        CsvFactory.builder()
            .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build()
            .createGenerator(out);
    csv.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
    csv.writeStartArray();
    csv.writeString(TIME);
    csv.writeString(ORIGIN);
    for (List<Column> ofStream : columns) {
      for (Column column : ofStream) {
        csv.writeString(heading(column));
      }
    }
    csv.writeEndArray();
  }

  private static String heading(Column column) {
    return Formulas.escape(
        SafeText.oneLine(
            column.unit().isEmpty() ? column.name() : column.name() + "[" + column.unit() + "]"));
  }

  @Override
  void writeRow(long nanosFromZero, long originNanos, @Nullable Sample[] samples)
      throws IOException {
    csv.writeStartArray();
    csv.writeNumber(BigDecimal.valueOf(nanosFromZero, 9).toPlainString());
    csv.writeNumber(originNanos);
    for (int stream = 0; stream < samples.length; stream++) {
      Sample sample = samples[stream];
      for (Column column : columns.get(stream)) {
        if (sample == null) {
          csv.writeString("");
        } else if (column.isWhole()) {
          csv.writeNumber(column.whole(sample));
        } else {
          csv.writeNumber(column.number(sample));
        }
      }
    }
    csv.writeEndArray();
  }

  @Override
  void close() throws IOException {
    csv.close();
  }
}
