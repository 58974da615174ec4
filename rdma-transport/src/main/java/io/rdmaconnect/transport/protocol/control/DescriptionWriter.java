package io.rdmaconnect.transport.protocol.control;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.buffer.SentDescriptions;
import io.rdmaconnect.transport.spi.Wire;

/** Sends a sender's descriptions on one connection, in as many messages as each takes. */
final class DescriptionWriter {
  private final SentDescriptions descriptions;
  private int id;
  private int offset;

  DescriptionWriter(SentDescriptions descriptions) {
    this.descriptions = descriptions;
  }

  boolean isDone() {
    return id == descriptions.count();
  }

  /** Sends as much as the credit allows, and returns how many messages that was. */
  int write(ControlChannel control) {
    int messages = 0;
    while (!isDone() && (descriptions.bytesOf(id).length == 0 || control.canSend())) {
      byte[] bytes = descriptions.bytesOf(id);
      int length = Math.min(bytes.length - offset, Wire.CONTROL_BYTES - Control.DESCRIPTION_PART);
      if (length > 0) {
        byte[] message = control.begin(Control.DESCRIPTION);
        Bytes.putInt(message, Control.DESCRIPTION_ID, id);
        Bytes.putInt(message, Control.DESCRIPTION_LENGTH, bytes.length);
        Bytes.putInt(message, Control.DESCRIPTION_OFFSET, offset);
        System.arraycopy(bytes, offset, message, Control.DESCRIPTION_PART, length);
        control.send(Control.DESCRIPTION_PART + length);
        messages++;
      }
      offset += length;
      if (offset == bytes.length) {
        id++;
        offset = 0;
      }
    }
    return messages;
  }
}
