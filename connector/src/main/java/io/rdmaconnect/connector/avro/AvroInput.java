package io.rdmaconnect.connector.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Reads one record's bytes. It checks each length, which Avro's decoder would just allocate. */
final class AvroInput {
  /** Items such as null take no bytes, so the record's length alone does not bound them. */
  private static final int SPARE_ITEMS = 1 << 16;

  interface Item {
    void read() throws IOException;
  }

  interface Items {
    void read(int count) throws IOException;
  }

  final BinaryDecoder decoder;

  private final byte[] bytes;
  private long itemsLeft;

  AvroInput(byte[] bytes, int from) {
    decoder = DecoderFactory.get().binaryDecoder(bytes, from, bytes.length - from, null);
    this.bytes = bytes;
    itemsLeft = (long) bytes.length + SPARE_ITEMS;
  }

  int remaining() throws IOException {
    return decoder.inputStream().available();
  }

  byte[] readBytes(long length) throws IOException {
    if (length < 0 || length > remaining()) {
      throw new EOFException();
    }
    byte[] read = new byte[(int) length];
    decoder.readFixed(read);
    return read;
  }

  /** The bits of the next doubles, where they lie. */
  LongBuffer readDoubles(long count) throws IOException {
    int left = remaining();
    if (count > left / Double.BYTES) {
      throw new EOFException();
    }
    int length = (int) count * Double.BYTES;
    decoder.skipFixed(length);
    return ByteBuffer.wrap(bytes, bytes.length - left, length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer();
  }

  String readString() throws IOException {
    return new String(readBytes(decoder.readLong()), UTF_8);
  }

  int readChoice(int choices) throws IOException {
    int choice = decoder.readInt();
    if (choice < 0 || choice >= choices) {
      throw new IOException("A union or enum has no choice " + choice);
    }
    return choice;
  }

  /** Reads the blocks of an array or a map. */
  void readItems(Item item) throws IOException {
    readBlocks(
        count -> {
          for (int i = 0; i < count; i++) {
            item.read();
          }
        });
  }

  /** The same, with as many items at a time as the writer has put in one block. */
  void readBlocks(Items items) throws IOException {
    for (long count; (count = decoder.readLong()) != 0; ) {
      if (count < 0) {
        // A negative count is followed by the block's size in bytes.
        decoder.readLong();
      }
      if (count == Long.MIN_VALUE || Math.abs(count) > Math.min(itemsLeft, Integer.MAX_VALUE)) {
        throw new EOFException();
      }
      itemsLeft -= Math.abs(count);
      items.read((int) Math.abs(count));
    }
  }
}
