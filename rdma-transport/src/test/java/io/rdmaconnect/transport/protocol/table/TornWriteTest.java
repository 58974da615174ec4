package io.rdmaconnect.transport.protocol.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.ReceiveCursor;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.buffer.Wakers;
import io.rdmaconnect.transport.protocol.Pacer;
import io.rdmaconnect.transport.protocol.SimulatedLink;
import io.rdmaconnect.transport.protocol.SimulatedWire;
import io.rdmaconnect.transport.protocol.control.Welcome;
import io.rdmaconnect.transport.spi.NanoClock;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class TornWriteTest {
  @Test
  void aCopyWhoseBytesLandInAnyOrderIsNeverTakenHalfWritten() {
    SplittableRandom random = new SplittableRandom(2);
    SimulatedWire wire = new SimulatedWire(256, 0);
    SimulatedLink link = new SimulatedLink(1);
    var pacer = new Pacer(SimulatedLink.SETTINGS.flow());
    var writer =
        new TableWriter(wire, new Welcome(0, 0, 256, 0, 0, 96, false), link.sendCursor, pacer);
    byte[] table = new byte[256];
    var buffer =
        new ReceiveBuffer(1 << 16, false, new Wakers(() -> {}, () -> {}, true), NanoClock.SYSTEM);
    var scanner =
        new TableScanner(
            MemorySegment.ofArray(table), 128, buffer, buffer.open(new Stream.Sender("s", "p")));
    ReceiveCursor cursor = new ReceiveCursor(buffer);
    Collector got = new Collector();

    for (int update = 0; update < 2000; update++) {
      byte[] value = new byte[random.nextInt(96)];
      random.nextBytes(value);
      link.sendBuffer.tryOffer(new OutboundRecord().key(new byte[] {1}).value(value));
      link.sendCursor.lookForRecords();
      writer.write(0);
      wire.deliverAll();
      byte[] written = wire.other().region().memory().toArray(ValueLayout.JAVA_BYTE);
      int start = random.nextInt(256);
      int stride = random.nextInt(128) * 2 + 1;
      for (int i = 0; i < 256; i++) {
        table[(start + i * stride) % 256] = written[(start + i * stride) % 256];
        scanner.scan();
      }
      cursor.read(got, 100);

      assertThat(got.records).extracting(Collector.Got::value).containsExactly(value);
      got.records.clear();
    }
  }
}
