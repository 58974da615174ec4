package io.rdmaconnect.transport.protocol.table;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.protocol.control.Control;
import io.rdmaconnect.transport.protocol.control.SenderSession;
import io.rdmaconnect.transport.protocol.control.Welcome;
import io.rdmaconnect.transport.spi.PeerLimit;
import io.rdmaconnect.transport.spi.Wire;
import org.jspecify.annotations.Nullable;

/** The writing end of a table. A record is acknowledged once it or a newer one has landed. */
public final class TableSender extends SenderSession {
  private @Nullable TableWriter writer;
  private boolean readySent;

  public TableSender(Wire wire, SendCursor cursor, long run, LinkSettings settings) {
    super(wire, cursor, run, settings);
  }

  @Override
  protected PeerLimit begin(Welcome welcome) {
    writer = new TableWriter(wire, welcome, cursor, pacer);
    return new PeerLimit(
        welcome.maxRecordBytes(),
        "the room for key and value in the peer's slots",
        "Give the reader larger slots (rdma.table.slot.bytes).");
  }

  @Override
  protected int write(long nowNanos) {
    int work = writer == null ? 0 : writer.write(nowNanos);
    if (!readySent && cursor.isReady() && control.canSend()) {
      readySent = true;
      control.begin(Control.READY);
      control.send(Control.HEADER_BYTES);
      work++;
    }
    return work;
  }

  @Override
  protected void settle(boolean orderly) {
    if (writer != null) {
      writer.acknowledgeIfLanded();
    }
  }
}
