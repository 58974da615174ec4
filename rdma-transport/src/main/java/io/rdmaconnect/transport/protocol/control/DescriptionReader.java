package io.rdmaconnect.transport.protocol.control;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.buffer.DescriptionLayout;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.ReceivedDescriptions;
import io.rdmaconnect.transport.spi.Wire;
import java.io.ByteArrayOutputStream;

/** Joins the parts of one connection's descriptions, within the room that the link has for them. */
final class DescriptionReader {
  /** The objects of one description, so that many small ones are bounded too. */
  private static final int OVERHEAD_BYTES = 1024;

  final ReceivedDescriptions descriptions = new ReceivedDescriptions();

  private final ReceiveBuffer buffer;
  private ByteArrayOutputStream parts = new ByteArrayOutputStream(0);
  private int lastId = -1;

  DescriptionReader(ReceiveBuffer buffer) {
    this.buffer = buffer;
  }

  void take(byte[] message, int length) {
    int id = Bytes.getInt(message, Control.DESCRIPTION_ID);
    int whole = Bytes.getInt(message, Control.DESCRIPTION_LENGTH);
    int part = length - Control.DESCRIPTION_PART;
    if (id <= lastId
        || whole > DescriptionLayout.MAX_BYTES
        || Bytes.getInt(message, Control.DESCRIPTION_OFFSET) != parts.size()
        || part == 0
        || part > (long) whole - parts.size()) {
      throw Wire.violation("a DESCRIPTION out of turn, or one that is too long");
    }
    // Only what has arrived takes room, so a length that a peer claims costs nothing.
    int bytes = part + (parts.size() == 0 ? OVERHEAD_BYTES : 0);
    if (!buffer.reserveDescription(descriptions, bytes)) {
      throw LinkException.passing(
          "The descriptions of this link's peers pass 32 MiB. Spread the peers over more tasks.");
    }
    parts.write(message, Control.DESCRIPTION_PART, part);
    if (parts.size() == whole) {
      finish(id);
    }
  }

  private void finish(int id) {
    try {
      descriptions.add(id, DescriptionLayout.decode(parts.toByteArray()));
    } catch (IllegalArgumentException e) {
      throw LinkException.refusal("The sender's description cannot be read. " + e.getMessage());
    }
    parts = new ByteArrayOutputStream(0);
    lastId = id;
  }
}
