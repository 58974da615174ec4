package io.rdmaconnect.transport.protocol.control;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.spi.Wire;

/** The receiver's terms, which end the handshake. */
public record Welcome(
    long address,
    int key,
    int regionBytes,
    long resume,
    int writeSlots,
    int maxRecordBytes,
    boolean wantsTally) {
  private static final int MAX_REGION_BYTES = 1 << 28;

  public static Welcome read(byte[] message) {
    var welcome =
        new Welcome(
            Bytes.getLong(message, Control.WELCOME_ADDRESS),
            Bytes.getInt(message, Control.WELCOME_KEY),
            Bytes.getInt(message, Control.WELCOME_REGION_BYTES),
            Bytes.getLong(message, Control.WELCOME_RESUME),
            Bytes.getInt(message, Control.WELCOME_WRITE_SLOTS),
            Bytes.getInt(message, Control.WELCOME_MAX_RECORD_BYTES),
            (message[Control.FLAGS] & Control.FLAG_WANTS_TALLY) != 0);
    if (welcome.regionBytes <= 0
        || welcome.regionBytes > MAX_REGION_BYTES
        || welcome.resume < 0
        || welcome.writeSlots < 0
        || welcome.maxRecordBytes < 0) {
      throw Wire.violation("a WELCOME with a number out of range");
    }
    return welcome;
  }

  public void write(byte[] message) {
    message[Control.FLAGS] = wantsTally ? Control.FLAG_WANTS_TALLY : 0;
    Bytes.putLong(message, Control.WELCOME_ADDRESS, address);
    Bytes.putInt(message, Control.WELCOME_KEY, key);
    Bytes.putInt(message, Control.WELCOME_REGION_BYTES, regionBytes);
    Bytes.putLong(message, Control.WELCOME_RESUME, resume);
    Bytes.putInt(message, Control.WELCOME_WRITE_SLOTS, writeSlots);
    Bytes.putInt(message, Control.WELCOME_MAX_RECORD_BYTES, maxRecordBytes);
  }
}
