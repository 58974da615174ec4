package io.rdmaconnect.transport.protocol.control;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.spi.PeerText;
import io.rdmaconnect.transport.spi.Wire;

/**
 * The message REJECTED: how many of the records before a position were not kept. It acknowledges
 * that position too, so that a broken connection cannot part the count from the records it is of.
 */
public record Rejected(long acknowledged, Rejections rejections) {
  public static Rejected read(byte[] message, int length) {
    long acknowledged = Bytes.getLong(message, Control.REJECTED_ACKNOWLEDGED);
    long count = Bytes.getLong(message, Control.REJECTED_COUNT);
    if (acknowledged < 0 || count < 0) {
      throw Wire.violation("a REJECTED with a negative number");
    }
    String reason = PeerText.read(message, Control.REJECTED_REASON, length);
    return new Rejected(acknowledged, new Rejections(count, reason));
  }

  /** The channel must have credit. */
  public void send(ControlChannel control) {
    byte[] message = control.begin(Control.REJECTED);
    Bytes.putLong(message, Control.REJECTED_ACKNOWLEDGED, acknowledged);
    Bytes.putLong(message, Control.REJECTED_COUNT, rejections.count());
    control.send(PeerText.write(rejections.reason(), message, Control.REJECTED_REASON));
  }
}
