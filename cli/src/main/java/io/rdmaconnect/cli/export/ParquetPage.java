package io.rdmaconnect.cli.export;

import io.rdmaconnect.common.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * One column's next page, in Parquet's plain encoding. The library's writer of records takes ten
 * times as long for each value, so it is handed whole pages.
 */
final class ParquetPage {
  final ColumnDescriptor column;
  private final byte[] words;
  private final BitSet emptyRows = new BitSet();
  private int values;
  private int rows;

  /** The levels of a page of so many rows with none empty, which nearly every page is. */
  private byte[] fullLevels = {};

  private int fullRows;

  ParquetPage(ColumnDescriptor column, int mostRows) {
    this.column = column;
    words = new byte[mostRows * Long.BYTES];
  }

  /** Takes a double's bits, an integer, or 0 or 1. */
  void add(long word) {
    Bytes.putLong(words, values++ * Long.BYTES, word);
    rows++;
  }

  void addAll(LongBuffer more) {
    int count = more.remaining();
    ByteBuffer.wrap(words).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().position(values).put(more);
    values += count;
    rows += count;
  }

  void addEmpty() {
    emptyRows.set(rows++);
  }

  void moveTo(PageWriter writer) throws IOException {
    PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
    Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
    statistics.incrementNumNulls(rows - values);
    BytesInput data = BytesInput.from(words, 0, values * Long.BYTES);
    switch (type) {
      case DOUBLE -> surveyDoubles(statistics);
      case BOOLEAN -> data = packBooleans(statistics);
      default -> surveyIntegers(statistics);
    }
    writer.writePage(
        BytesInput.concat(BytesInput.from(levels()), data),
        rows,
        rows,
        statistics,
        Encoding.RLE,
        Encoding.RLE,
        Encoding.PLAIN);
    emptyRows.clear();
    values = 0;
    rows = 0;
  }

  /** Which rows have a value. A column that always has one needs none. */
  private byte[] levels() throws IOException {
    if (column.getMaxDefinitionLevel() == 0 || (values == rows && rows == fullRows)) {
      return fullLevels;
    }
    byte[] levels;
    try (var encoder =
        new RunLengthBitPackingHybridValuesWriter(
            1, 64, Math.max(64, words.length), HeapByteBufferAllocator.getInstance())) {
      for (int row = 0; row < rows; row++) {
        encoder.writeInteger(emptyRows.get(row) ? 0 : 1);
      }
      levels = encoder.getBytes().toInputStream().readAllBytes();
    }
    if (values == rows) {
      fullLevels = levels;
      fullRows = rows;
    }
    return levels;
  }

  private void surveyDoubles(Statistics<?> statistics) {
    double least = Double.POSITIVE_INFINITY;
    double most = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < values; i++) {
      double value = Double.longBitsToDouble(word(i));
      // Most values lie between the two. The library has its own rules for the rest, NaN included.
      if (!(value > least && value < most)) {
        least = value < least ? value : least;
        most = value > most ? value : most;
        statistics.updateStats(value);
      }
    }
  }

  private void surveyIntegers(Statistics<?> statistics) {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int i = 0; i < values; i++) {
      least = Math.min(least, word(i));
      most = Math.max(most, word(i));
    }
    if (values > 0) {
      statistics.updateStats(least);
      statistics.updateStats(most);
    }
  }

  private BytesInput packBooleans(Statistics<?> statistics) {
    var bits = new BitSet(values);
    for (int i = 0; i < values; i++) {
      bits.set(i, word(i) != 0);
      statistics.updateStats(word(i) != 0);
    }
    return BytesInput.from(Arrays.copyOf(bits.toByteArray(), Math.ceilDiv(values, Byte.SIZE)));
  }

  private long word(int index) {
    return Bytes.getLong(words, index * Long.BYTES);
  }
}
