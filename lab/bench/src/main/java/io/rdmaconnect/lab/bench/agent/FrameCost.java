package io.rdmaconnect.lab.bench.agent;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;

/**
 * Both ends of a link on one thread, which sends a burst and then receives it. {@code frame_loop.c}
 * does the same in C.
 */
final class FrameCost {
  private static final int BURST = 64;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final Pipe pipe;
  private final Check check;
  private final byte[] sample = Samples.create(Samples.USUAL_BYTES);
  private long sendingNanos;
  private long receivingNanos;

  private FrameCost(Pipe pipe, Check check) {
    this.pipe = pipe;
    this.check = check;
  }

  /** The processor's nanoseconds for each frame, as {@code send} and {@code receive}. */
  static Terms measure(Job job) {
    var check = new Check(Samples.USUAL_BYTES, false);
    try (Pipe pipe = Pipe.open(job, check)) {
      job.ready();
      while (!pipe.connect() && !job.isStopped()) {
        LockSupport.parkNanos(1_000_000);
      }
      var _ = new FrameCost(pipe, check).runFor(Meter.WARM_UP_NANOS, job);
      return new FrameCost(pipe, check).runFor(job.durationNanos() - Meter.WARM_UP_NANOS, job);
    }
  }

  private Terms runFor(long nanos, Job job) {
    long first = check.count();
    long processorStart = THREADS.getCurrentThreadCpuTime();
    long start = System.nanoTime();
    for (long now = start; now - start < nanos && !job.isStopped(); ) {
      now = burst(now, job);
    }
    // That clock is too slow to read for each burst, so its total is shared out.
    double each =
        (double) (THREADS.getCurrentThreadCpuTime() - processorStart)
            / (double) (sendingNanos + receivingNanos)
            / (double) (check.count() - first);
    return Terms.NONE
        .with("send", each * (double) sendingNanos)
        .with("receive", each * (double) receivingNanos);
  }

  private long burst(long start, Job job) {
    long end = check.count() + BURST;
    for (long next = check.count(); next < end; next++) {
      if (!pipe.offer(Samples.number(sample, next))) {
        throw new IllegalStateException("The link has no room for sample " + next + ".");
      }
    }
    pipe.flush();
    long sent = System.nanoTime();
    while (check.count() < end && !job.isStopped()) {
      if (pipe.poll() == 0) {
        pipe.flush();
      }
    }
    long received = System.nanoTime();
    sendingNanos += sent - start;
    receivingNanos += received - sent;
    return received;
  }
}
