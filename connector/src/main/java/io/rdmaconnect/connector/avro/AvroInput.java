package io.rdmaconnect.connector.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Reads one record's bytes. It checks each length, which Avro's decoder would just allocate. */
final class AvroInput {
  /** Items such as null take no bytes, so the record's length alone does not bound them. */
  private static final int SPARE_ITEMS = 1 << 16;

  interface Item {
    void read() throws IOException;
  }

  final BinaryDecoder decoder;

  private long itemsLeft;

  AvroInput(byte[] bytes, int from) {
    decoder = DecoderFactory.get().binaryDecoder(bytes, from, bytes.length - from, null);
    itemsLeft = (long) bytes.length + SPARE_ITEMS;
  }

  int remaining() throws IOException {
    return decoder.inputStream().available();
  }

  byte[] readBytes(long length) throws IOException {
    if (length < 0 || length > remaining()) {
      throw new EOFException();
    }
    byte[] bytes = new byte[(int) length];
    decoder.readFixed(bytes);
    return bytes;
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
    for (long count; (count = decoder.readLong()) != 0; ) {
      if (count < 0) {
        // A negative count is followed by the block's size in bytes.
        decoder.readLong();
      }
      for (long left = count; left != 0; left -= Long.signum(count)) {
        if (--itemsLeft < 0) {
          throw new EOFException();
        }
        item.read();
      }
    }
  }
}
