package io.rdmaconnect.lab.bench.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A job as the agent that runs it sees it. */
final class Job {
  final Terms terms;
  private final Socket director;
  private volatile boolean stopped;

  Job(Terms terms, Socket director) {
    this.terms = terms;
    this.director = director;
  }

  /** Says that the other end may start. */
  void ready() {
    try {
      Terms.NONE.writeTo(director);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void stop() {
    stopped = true;
  }

  /** Whether the director has what it needs, or has gone. */
  boolean isStopped() {
    return stopped;
  }

  /** How long to work: the warm-up, and then the time that is measured. */
  long durationNanos() {
    return Meter.WARM_UP_NANOS + TimeUnit.MILLISECONDS.toNanos(terms.number("millis", 600_000));
  }

  int sampleBytes() {
    return (int) terms.number("bytes", Samples.USUAL_BYTES);
  }

  /** Null if the samples are those of {@link Samples}. */
  Waveform.@Nullable Table waveform() {
    return terms.has("waveform") ? Waveform.valueOf(terms.text("waveform")).table() : null;
  }
}
