package io.rdmaconnect.connector.avro;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.kafka.connect.errors.DataException;

/**
 * Names a schema in Confluent's wire format, before the Avro data or in a header. It is big-endian.
 *
 * <pre>
 * 0   1        5       0   1                17
 * +---+--------+       +---+----------------+
 * | 0 |   id   |  or   | 1 |      GUID      |
 * +---+--------+       +---+----------------+
 * </pre>
 */
sealed interface SchemaId {
  record Serial(int id) implements SchemaId {
    byte[] toBytes() {
      return ByteBuffer.allocate(1 + Integer.BYTES).put((byte) 0).putInt(id).array();
    }
  }

  record Guid(UUID guid) implements SchemaId {}

  /** Reads one, and leaves the buffer just after it. */
  static SchemaId read(ByteBuffer bytes) {
    int magic = bytes.hasRemaining() ? bytes.get() : -1;
    if (magic == 0 && bytes.remaining() >= Integer.BYTES) {
      return new Serial(bytes.getInt());
    } else if (magic == 1 && bytes.remaining() >= 2 * Long.BYTES) {
      return new Guid(new UUID(bytes.getLong(), bytes.getLong()));
    }
    throw new DataException(
        "The bytes do not start with a schema's id, so no registry's serializer wrote them. Use the converter that matches the writer.");
  }
}
