package io.rdmaconnect.transport.linux;

import io.rdmaconnect.transport.linux.Libc.Timespec;
import java.lang.foreign.MemorySegment;

/** The system's clock to the nanosecond, without the object that {@code Instant.now} makes. */
public final class TimeOfDay {

  private final long[] words = new long[Timespec.TYPE.bytes() / Long.BYTES];
  private final MemorySegment timespec = MemorySegment.ofArray(words);

  public long epochNanos() {
    Syscalls.clockGettime(Libc.CLOCK_REALTIME, timespec);
    return words[Timespec.SECONDS / Long.BYTES] * 1_000_000_000
        + words[Timespec.NANOS / Long.BYTES];
  }
}
