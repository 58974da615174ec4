package io.rdmaconnect.transport.ring;

import io.rdmaconnect.transport.buffer.Bytes;

/** The receiver's terms, which end the handshake. */
record Welcome(
    long address, int key, int windowBytes, long resume, int writeSlots, int maxRecordBytes) {
  private static final int MAX_WINDOW_BYTES = 1 << 28;

  static Welcome read(byte[] message) {
    var welcome =
        new Welcome(
            Bytes.getLong(message, Control.WELCOME_ADDRESS),
            Bytes.getInt(message, Control.WELCOME_KEY),
            Bytes.getInt(message, Control.WELCOME_WINDOW_BYTES),
            Bytes.getLong(message, Control.WELCOME_RESUME),
            Bytes.getInt(message, Control.WELCOME_WRITE_SLOTS),
            Bytes.getInt(message, Control.WELCOME_MAX_RECORD_BYTES));
    if (welcome.windowBytes <= 0
        || welcome.windowBytes > MAX_WINDOW_BYTES
        || welcome.resume < 0
        || welcome.writeSlots < 0
        || welcome.maxRecordBytes < 0) {
      throw ControlChannel.violation("a WELCOME with a number out of range");
    }
    return welcome;
  }

  void write(byte[] message) {
    Bytes.putLong(message, Control.WELCOME_ADDRESS, address);
    Bytes.putInt(message, Control.WELCOME_KEY, key);
    Bytes.putInt(message, Control.WELCOME_WINDOW_BYTES, windowBytes);
    Bytes.putLong(message, Control.WELCOME_RESUME, resume);
    Bytes.putInt(message, Control.WELCOME_WRITE_SLOTS, writeSlots);
    Bytes.putInt(message, Control.WELCOME_MAX_RECORD_BYTES, maxRecordBytes);
  }
}
