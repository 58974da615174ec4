package io.rdmaconnect.connector.avro;

import io.rdmaconnect.connector.records.PackedColumn;
import io.rdmaconnect.formats.SignalType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Writes a block's array straight from its words. Any other list goes to the general writer, which
 * gives the same bytes.
 */
final class PackedColumnWriter implements AvroWriter.FieldWriter {
  /** Each column has a writer, and a block may have thousands, so they share this. */
  private static final ThreadLocal<byte[]> CHUNK = ThreadLocal.withInitial(() -> new byte[8192]);

  private final SignalType type;
  private final AvroWriter.FieldWriter general;

  PackedColumnWriter(SignalType type, AvroWriter.FieldWriter general) {
    this.type = type;
    this.general = general;
  }

  @Override
  public void write(@Nullable Object value, Encoder out) throws IOException {
    if (!(value instanceof PackedColumn column && column.isPacked(type))) {
      general.write(value, out);
      return;
    }
    out.setItemCount(column.size());
    LongBuffer words = column.words();
    while (words.hasRemaining()) {
      switch (type) {
        case FLOAT, COMPLEX -> writeDoubles(words, out);
        case INTEGER -> out.writeLong(words.get());
        case BOOLEAN -> out.writeBoolean(words.get() != 0);
      }
    }
    out.writeArrayEnd();
  }

  /** Copies the next doubles' little-endian bits in bulk, as Avro would go byte by byte. */
  private static void writeDoubles(LongBuffer words, Encoder out) throws IOException {
    byte[] chunk = CHUNK.get();
    int count = Math.min(words.remaining(), chunk.length / Double.BYTES);
    ByteBuffer.wrap(chunk)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .put(0, words, words.position(), count);
    words.position(words.position() + count);
    out.writeFixed(chunk, 0, count * Double.BYTES);
  }
}
