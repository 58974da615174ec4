package io.rdmaconnect.connector.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.rdmaconnect.connector.Fixtures;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class ShortRecordsTest {
  private static final int RECORDS = 2000;

  /** A short record counts little against the limit in flight, so it must use little memory. */
  @Test
  void aRecordThatAGapCutsShortTakesNoRoomForTheRest() {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (var rig = new SourceRig("samples.per.record=1000", "samples.linger.ms=0")) {
      var peer = rig.connect("a", 0, 0);
      for (int i = 0; i < RECORDS; i++) {
        peer.send(Fixtures.frame(2L * i));
      }
      long before = threads.getCurrentThreadAllocatedBytes();

      int records = rig.deliver().size();

      assertThat((threads.getCurrentThreadAllocatedBytes() - before) / RECORDS).isLessThan(4096);
      assertThat(records).isEqualTo(RECORDS);
    }
  }
}
