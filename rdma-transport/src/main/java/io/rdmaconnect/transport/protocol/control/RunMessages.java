package io.rdmaconnect.transport.protocol.control;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.Tally;
import io.rdmaconnect.transport.spi.PeerText;
import io.rdmaconnect.transport.spi.Wire;
import java.util.Arrays;

/**
 * Writes and reads RECEIPT and TALLY, by which both ends account for a run. Sending needs credit.
 */
public final class RunMessages {
  private RunMessages() {}

  public static void send(Receipt receipt, ControlChannel control) {
    byte[] message = control.begin(Control.RECEIPT);
    byte[] note = receipt.note();
    Bytes.putLong(message, Control.RECEIPT_POSITION, receipt.position());
    Bytes.putLong(message, Control.RECEIPT_REJECTED, receipt.rejections().count());
    message[Control.RECEIPT_NOTE_LENGTH] = (byte) note.length;
    System.arraycopy(note, 0, message, Control.RECEIPT_NOTE, note.length);
    control.send(
        PeerText.write(receipt.rejections().reason(), message, Control.RECEIPT_NOTE + note.length));
  }

  public static Receipt readReceipt(byte[] message, int length) {
    long position = Bytes.getLong(message, Control.RECEIPT_POSITION);
    long rejected = Bytes.getLong(message, Control.RECEIPT_REJECTED);
    int noteLength = Byte.toUnsignedInt(message[Control.RECEIPT_NOTE_LENGTH]);
    int reason = Control.RECEIPT_NOTE + noteLength;
    if (position < 0 || rejected < 0 || noteLength > Receipt.MAX_NOTE_BYTES || reason > length) {
      throw Wire.violation("a RECEIPT with a number out of range");
    }
    return new Receipt(
        position,
        new Rejections(rejected, PeerText.read(message, reason, length)),
        Arrays.copyOfRange(message, Control.RECEIPT_NOTE, reason));
  }

  public static void send(Tally tally, ControlChannel control) {
    byte[] message = control.begin(Control.TALLY);
    message[Control.FLAGS] = tally.isLast() ? Control.FLAG_LAST : 0;
    Bytes.putLong(message, Control.TALLY_RECORDS, tally.records());
    Bytes.putLong(message, Control.TALLY_DROPPED, tally.dropped());
    Bytes.putLong(message, Control.TALLY_DROPPED_AT_END, tally.droppedAtEnd());
    control.send(Control.TALLY_BYTES);
  }

  public static Tally readTally(byte[] message) {
    var tally =
        new Tally(
            (message[Control.FLAGS] & Control.FLAG_LAST) != 0,
            Bytes.getLong(message, Control.TALLY_RECORDS),
            Bytes.getLong(message, Control.TALLY_DROPPED),
            Bytes.getLong(message, Control.TALLY_DROPPED_AT_END));
    if (tally.records() < 0 || tally.droppedAtEnd() < 0 || tally.dropped() < tally.droppedAtEnd()) {
      throw Wire.violation("a TALLY with a number out of range");
    }
    return tally;
  }
}
