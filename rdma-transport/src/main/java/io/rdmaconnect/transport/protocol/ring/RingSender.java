package io.rdmaconnect.transport.protocol.ring;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Tally;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.protocol.control.Control;
import io.rdmaconnect.transport.protocol.control.RunMessages;
import io.rdmaconnect.transport.protocol.control.SenderSession;
import io.rdmaconnect.transport.protocol.control.Welcome;
import io.rdmaconnect.transport.spi.PeerLimit;
import io.rdmaconnect.transport.spi.Wire;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a ring. It resumes where the receiver says, and frees acknowledged records.
 */
public final class RingSender extends SenderSession {
  private @Nullable RingWriter writer;
  private long resume;
  private long acknowledged;
  private boolean owesTally;

  public RingSender(Wire wire, SendCursor cursor, long run, LinkSettings settings) {
    super(wire, cursor, run, settings);
  }

  @Override
  protected PeerLimit begin(Welcome welcome) {
    writer = new RingWriter(wire, welcome, cursor, pacer);
    resume = welcome.resume();
    owesTally = welcome.wantsTally();
    cursor.runEnd().awaitConfirmation(owesTally);
    return new PeerLimit(
        welcome.maxRecordBytes(),
        "the receiver's rdma.max.record.bytes",
        "Raise it there, or send smaller records.");
  }

  @Override
  protected int write(long nowNanos) {
    cursor.skipTo(resume);
    int work = cursor.acknowledge(acknowledged);
    if (owesTally && cursor.runEnd().isAt(cursor.oldestPosition())) {
      work += sendTally(cursor.oldestPosition());
    }
    return work + (cursor.position() < resume ? 0 : welcomed().write(nowNanos));
  }

  @Override
  protected void settle(boolean orderly) {
    cursor.lookForRecords();
    cursor.skipTo(acknowledged);
    cursor.acknowledge(acknowledged);
    if (orderly && owesTally) {
      sendTally(cursor.offered());
    }
  }

  private int sendTally(long records) {
    if (!control.canSend()) {
      return 0;
    }
    owesTally = false;
    RunMessages.send(new Tally(true, records, 0, 0), control);
    return 1;
  }

  @Override
  protected void onOtherMessage(byte type, byte[] message, int length) {
    switch (type) {
      case Control.STATUS -> {
        welcomed()
            .onCredit(
                Bytes.getLong(message, Control.STATUS_CONSUMED),
                Bytes.getInt(message, Control.STATUS_WRITES_SEEN));
        onAcknowledged(Bytes.getLong(message, Control.STATUS_ACKNOWLEDGED));
      }
      case Control.DONE -> welcomed().onDone(Bytes.getLong(message, Control.DONE_FRAGMENTS));
      case Control.CLOSE -> onAcknowledged(Bytes.getLong(message, Control.CLOSE_ACKNOWLEDGED));
      case Control.RECEIPT -> {
        Receipt receipt = RunMessages.readReceipt(message, length);
        onAcknowledged(receipt.position());
        cursor.keep(receipt);
      }
      case Control.ENDED -> cursor.runEnd().confirm();
      default -> {} // A later version may add types.
    }
  }

  private void onAcknowledged(long position) {
    if (position > Math.max(resume, cursor.position())) {
      throw Wire.violation("an acknowledgement of records that were never sent");
    }
    acknowledged = Math.max(acknowledged, position);
  }

  private RingWriter welcomed() {
    if (writer == null) {
      throw Wire.violation("credit before its WELCOME");
    }
    return writer;
  }
}
