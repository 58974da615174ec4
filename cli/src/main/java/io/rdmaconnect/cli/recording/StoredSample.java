package io.rdmaconnect.cli.recording;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;

/** A sample with what Kafka knows of it. Its reader fills the same object again. */
public final class StoredSample {
  final Sample sample = new Sample();
  Signals signals = Signals.UNDECLARED;
  long arrivalNanos;
  int partition;
  long offset;

  /** Its place among the samples of a message that share a number, or negative if not known. */
  long index;

  /** How often the sender had restarted its sequence within this run. */
  long restarts;

  /**
   * What the source's headers say: the samples missing just before it, and whether it is a repeat.
   */
  long markedGap;

  boolean markedRepeat;

  boolean endsRecord;

  public Sample sample() {
    return sample;
  }

  /** One for each of the sample's values. */
  public Signals signals() {
    return signals;
  }

  public long arrivalNanos() {
    return arrivalNanos;
  }
}
