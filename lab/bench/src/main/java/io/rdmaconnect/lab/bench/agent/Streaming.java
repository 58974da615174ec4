package io.rdmaconnect.lab.bench.agent;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;

/** The two ends of a stream of samples. */
final class Streaming {
  private static final long PAUSE_NANOS = 200_000;

  private Streaming() {}

  /**
   * Sends as fast as the pipe takes them, for {@code millis} or up to {@code count}: {@code burst}
   * samples between flushes, with at most {@code window} unconfirmed.
   */
  static Terms send(Job job) {
    byte[] sample = Samples.create(job.sampleBytes());
    Waveform.Table waveform = job.waveform();
    LongFunction<byte[]> samples =
        waveform == null ? n -> Samples.number(sample, n) : n -> waveform.fill(sample, n);
    long count = job.terms.number("count", Long.MAX_VALUE);
    long burst = job.terms.number("burst", 256);
    long window = job.terms.number("window", Long.MAX_VALUE);
    // With a count no rate is taken, and many senders that poll for their turn would slow the
    // worker.
    try (Pipe pipe = job.terms.has("count") ? open(job) : connect(job)) {
      var meter = new Meter();
      long start = System.nanoTime();
      long deadline = start + job.durationNanos();
      long sent = 0;
      while (sent < count && System.nanoTime() < deadline && !job.isStopped()) {
        sent = sendBurst(pipe, samples, sent, Math.min(count, sent + burst), window, meter);
      }
      Terms result = meter.result();
      awaitConfirmed(job, pipe, sent);
      pipe.finish();
      result =
          result.with("count", sent).with("seconds", (double) (System.nanoTime() - start) / 1e9);
      while (job.terms.has("stay") && !job.isStopped()) {
        pipe.flush();
        LockSupport.parkNanos(100 * PAUSE_NANOS);
      }
      return result;
    }
  }

  /** A method of its own, so that the JIT compiles it whole and not on a running loop's stack. */
  private static long sendBurst(
      Pipe pipe, LongFunction<byte[]> samples, long from, long to, long window, Meter meter) {
    long next = from;
    if (to - pipe.confirmed() <= window) {
      while (next < to && pipe.offer(samples.apply(next))) {
        next++;
      }
    }
    pipe.flush();
    meter.update(pipe.confirmed());
    return next;
  }

  /**
   * Sends {@code count} samples, one each {@code period} nanoseconds. Each carries the time at
   * which it was due, so a stall counts against all the samples that it holds up.
   */
  static Terms sendPaced(Job job) {
    byte[] sample = Samples.create(job.sampleBytes());
    long count = job.terms.number("count");
    long period = job.terms.number("period");
    try (Pipe pipe = connect(job)) {
      long start = System.nanoTime();
      long sent = 0;
      while (sent < count && !job.isStopped()) {
        long due = start + sent * period;
        long early = due - System.nanoTime();
        if (early > 0) {
          LockSupport.parkNanos(early);
        } else {
          Samples.setOrigin(sample, due);
          sent += pipe.offer(Samples.number(sample, sent)) ? 1 : 0;
          pipe.flush();
        }
      }
      awaitConfirmed(job, pipe, sent);
      return Terms.NONE.with("count", sent);
    }
  }

  /** Receives and checks {@code count} samples, or all until it is stopped. */
  static Terms receive(Job job) {
    var check = new Check(job.sampleBytes(), job.terms.has("lossy"), job.waveform());
    long count = job.terms.number("count", Long.MAX_VALUE);
    try (Pipe pipe = Pipe.open(job, check)) {
      var meter = new Meter();
      job.ready();
      boolean more = true;
      while (more && check.count() < count) {
        boolean stopped = job.isStopped();
        more = pipe.poll() > 0 || !stopped;
        meter.update(check.count());
      }
      return meter.result();
    }
  }

  private static Pipe open(Job job) {
    Pipe pipe = Pipe.open(job, new Check(job.sampleBytes(), false));
    job.ready();
    return pipe;
  }

  private static Pipe connect(Job job) {
    Pipe pipe = open(job);
    while (!pipe.connect() && !job.isStopped()) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    return pipe;
  }

  private static void awaitConfirmed(Job job, Pipe pipe, long sent) {
    while (pipe.confirmed() < sent && !job.isStopped()) {
      pipe.awaitConfirmed(sent);
    }
  }
}
