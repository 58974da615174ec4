package io.rdmaconnect.lab.bench.agent;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.spi.Region;
import io.rdmaconnect.transport.spi.Wire;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * One plain RDMA WRITE a sample, as {@code ib_write_bw} makes them. The ring would put many samples
 * in one, so this drives the layer beneath it. A plain WRITE tells the receiver nothing: it checks
 * at the end that each slot of its region holds the last sample written there.
 */
final class WriteLoop {
  private static final int SLOTS = 8192;

  private WriteLoop() {}

  static Terms write(Job job) {
    byte[] sample = Samples.create(job.sampleBytes());
    int burst = (int) job.terms.number("burst");
    try (var bare = new BareWire(job, Direction.OUTBOUND)) {
      job.ready();
      Wire wire = bare.awaitConnection();
      bare.tell(0, 0);
      long[] region = bare.hear();
      MemorySegment image = wire.attach(region[0], (int) region[1], SLOTS * sample.length);
      var meter = new Meter();
      long deadline = System.nanoTime() + job.durationNanos();
      long written = 0;
      while (System.nanoTime() < deadline && !job.isStopped()) {
        written = writeBurst(bare, wire, image, sample, written, burst);
        meter.update(written);
      }
      Terms result = meter.result();
      bare.tell(written, 0);
      var _ = bare.hear();
      return result;
    }
  }

  private static long writeBurst(
      Wire.Events events, Wire wire, MemorySegment image, byte[] sample, long first, int burst) {
    if (wire.writeRoom() < burst) {
      wire.poll(events);
      return first;
    }
    for (long sequence = first; sequence < first + burst; sequence++) {
      int offset = (int) (sequence % SLOTS) * sample.length;
      MemorySegment.copy(
          Samples.number(sample, sequence), 0, image, ValueLayout.JAVA_BYTE, offset, sample.length);
      wire.write(offset, sample.length);
    }
    wire.flush(true);
    return first + burst;
  }

  static Terms beWritten(Job job) {
    int bytes = job.sampleBytes();
    try (var bare = new BareWire(job, Direction.INBOUND)) {
      job.ready();
      Region region = bare.awaitConnection().region();
      var _ = bare.hear();
      bare.tell(region.address(), region.key());
      long written = bare.hear()[0];
      byte[] slots = region.memory().toArray(ValueLayout.JAVA_BYTE);
      byte[] expected = Samples.create(bytes);
      for (long sequence = Math.max(0, written - SLOTS); sequence < written; sequence++) {
        int at = (int) (sequence % SLOTS) * bytes;
        if (!Arrays.equals(slots, at, at + bytes, Samples.number(expected, sequence), 0, bytes)) {
          throw new IllegalStateException("Sample " + sequence + " is not in its slot.");
        }
      }
      bare.tell(0, 0);
      while (!job.isStopped()) {
        LockSupport.parkNanos(1_000_000);
      }
      return Terms.NONE.with("count", written);
    }
  }
}
