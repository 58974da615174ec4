package io.rdmaconnect.transport.protocol.table;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Resume;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.protocol.control.ReceiverSession;
import io.rdmaconnect.transport.spi.Wire;
import org.jspecify.annotations.Nullable;

/** The reading end of a table, which hands each change that it sees to its user as a record. */
public final class TableReceiver extends ReceiverSession {
  /** Nothing tells a table's reader of a write, so it looks this often. */
  private static final long SCAN_EVERY_NANOS = 1_000_000;

  private final int copyBytes;
  private @Nullable TableScanner scanner;
  private boolean owesReady;

  public TableReceiver(Wire wire, ReceiveBuffer buffer, LinkSettings settings) {
    super(wire, buffer, settings);
    copyBytes = settings.flow().tableSlotBytes();
  }

  @Override
  public int doWork(long nowNanos) {
    int work;
    try {
      work = control.poll(nowNanos);
    } catch (LinkException e) {
      // The writer's last values may have landed since the last scan.
      if (scanner != null) {
        scanner.scan();
      }
      throw e;
    }
    Stream stream = openedStream(nowNanos);
    if (scanner != null) {
      work += scanner.scan();
      if (owesReady && scanner.reportReady()) {
        owesReady = false;
        work++;
      }
    } else if (stream != null && sendWelcome(Resume.at(0), copyBytes - RecordLayout.HEADER_BYTES)) {
      scanner = new TableScanner(wire.region().memory(), copyBytes, buffer, stream);
    }
    return work + control.keepAlive();
  }

  @Override
  protected void onReady() {
    owesReady = true;
  }

  @Override
  public boolean isReady() {
    return scanner != null;
  }

  @Override
  public long idleNanos(long nowNanos) {
    return SCAN_EVERY_NANOS;
  }

  @Override
  public void onWritten(long bytes) {
    throw Wire.violation("ring records to a table");
  }
}
