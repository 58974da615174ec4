package io.rdmaconnect.lab.bench.agent;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The two ends of a round trip, with one sample under way at a time. */
final class RoundTrips {
  private RoundTrips() {}

  static Terms ping(Job job) {
    byte[] sample = Samples.create(job.sampleBytes());
    var check = new Check(sample.length, false);
    var nanos = new Histogram(TimeUnit.MINUTES.toNanos(10), 3);
    try (Pipe pipe = connect(job, check)) {
      long start = System.nanoTime();
      long warm = start + Meter.WARM_UP_NANOS;

      for (long now = start; now < warm; ) {
        now = roundTrip(job, pipe, check, sample, nanos);
      }
      nanos.reset();
      long end = System.nanoTime() + job.durationNanos() - Meter.WARM_UP_NANOS;
      long compiled = Meter.compilingMillis();
      do {
        start = roundTrip(job, pipe, check, sample, nanos);
      } while (start < end && !job.isStopped());
      return Terms.NONE.with("compiling", Meter.compilingMillis() - compiled).withLatencies(nanos);
    }
  }

  private static long roundTrip(Job job, Pipe pipe, Check check, byte[] sample, Histogram nanos) {
    long sequence = check.count();
    long before = System.nanoTime();
    send(job, pipe, Samples.number(sample, sequence));
    while (check.count() == sequence && !job.isStopped()) {
      pipe.poll();
    }
    long after = System.nanoTime();
    nanos.recordValue(after - before);
    return after;
  }

  static Terms echo(Job job) {
    byte[] sample = Samples.create(job.sampleBytes());
    var check = new Check(sample.length, false);
    try (Pipe pipe = connect(job, check)) {
      long echoed = 0;
      while (!job.isStopped()) {
        echoed = echoOnce(job, pipe, check, sample, echoed);
      }
      return Terms.NONE;
    }
  }

  private static long echoOnce(Job job, Pipe pipe, Check check, byte[] sample, long echoed) {
    if (echoed == check.count()) {
      pipe.poll();
      return echoed;
    }
    send(job, pipe, Samples.number(sample, echoed));
    return echoed + 1;
  }

  private static void send(Job job, Pipe pipe, byte[] sample) {
    while (!pipe.offer(sample) && !job.isStopped()) {
      Thread.onSpinWait();
    }
    pipe.flush();
  }

  private static Pipe connect(Job job, Check check) {
    Pipe pipe = Pipe.open(job, check);
    job.ready();
    while (!pipe.connect() && !job.isStopped()) {
      Thread.onSpinWait();
    }
    return pipe;
  }
}
