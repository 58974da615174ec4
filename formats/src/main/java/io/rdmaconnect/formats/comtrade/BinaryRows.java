package io.rdmaconnect.formats.comtrade;

import io.rdmaconnect.formats.FormatException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * BINARY, BINARY32 and FLOAT32 data. Each type's most negative value marks a missing one.
 *
 * <pre>
 * | number: u32 | timestamp: u32 | analog: i16, i32 or f32 each | status: u16 for each 16 |   little-endian
 * </pre>
 */
final class BinaryRows implements Rows {
  private static final int ANALOG_START = 8;

  private final InputStream in;
  private final Config.DataType type;
  private final int statusStart;
  private final ByteBuffer row;
  private long count;

  BinaryRows(InputStream in, Config config) {
    this.in = in;
    type = config.type();
    statusStart = ANALOG_START + config.analog().size() * (type == Config.DataType.BINARY ? 2 : 4);
    row =
        ByteBuffer.allocate(statusStart + 2 * Math.ceilDiv(config.status().size(), Short.SIZE))
            .order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public boolean advance() throws IOException {
    count++;
    int bytes = in.readNBytes(row.array(), 0, row.capacity());
    if (bytes < row.capacity() && !isPadding(bytes)) {
      throw new FormatException(
          "The data ends %d bytes into a row of %d. Check that it is whole, and belongs to this .cfg."
              .formatted(bytes, row.capacity()));
    }
    return bytes == row.capacity();
  }

  @Override
  public boolean hasMore() throws IOException {
    return !isPadding(in.readNBytes(row.array(), 0, row.capacity()));
  }

  private boolean isPadding(int bytes) {
    for (int i = 0; i < bytes; i++) {
      if (row.get(i) != 0x1A && row.get(i) != '\r' && row.get(i) != '\n') {
        return false;
      }
    }
    return true;
  }

  @Override
  public long number() {
    return Integer.toUnsignedLong(row.getInt(0));
  }

  @Override
  public @Nullable BigDecimal timestamp() {
    int stamp = row.getInt(4);
    return stamp == -1 ? null : BigDecimal.valueOf(Integer.toUnsignedLong(stamp));
  }

  @Override
  public double analog(int channel) {
    if (type == Config.DataType.BINARY) {
      short stored = row.getShort(ANALOG_START + 2 * channel);
      return stored == Short.MIN_VALUE ? Double.NaN : stored;
    } else if (type == Config.DataType.BINARY32) {
      int stored = row.getInt(ANALOG_START + 4 * channel);
      return stored == Integer.MIN_VALUE ? Double.NaN : stored;
    }
    float stored = row.getFloat(ANALOG_START + 4 * channel);
    return stored == -Float.MAX_VALUE ? Double.NaN : stored;
  }

  @Override
  public boolean status(int channel) {
    return ((row.get(statusStart + channel / Byte.SIZE) >> (channel % Byte.SIZE)) & 1) != 0;
  }

  @Override
  public String position() {
    return "Sample " + count;
  }
}
