package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.source.Tally.Count;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * The records that one poll made of one connection. They are acknowledged and counted together,
 * which leaves the producer's thread next to nothing to do for each.
 */
final class Chunk {
  private final Run run;
  private final Tally tally;

  // The task's thread sets these before any of the records leaves it.
  private long nextPosition;
  private long oldestArrivalNanos;
  private long messages;
  private long weight = 1;
  private long ticket;
  private int unconfirmed;

  private long deliveredMessages;
  private long deliveredSamples;

  Chunk(Run run, Tally tally) {
    this.run = run;
    this.tally = tally;
  }

  void add(LinkRecord record, long arrivalNanos) {
    if (unconfirmed++ == 0) {
      oldestArrivalNanos = arrivalNanos;
      weight = 0;
    }
    messages += record.messages;
    weight += Math.max(1, record.samples);
  }

  /** Says that the chunk's records are all that is left to deliver before this position. */
  void extendTo(long position) {
    nextPosition = position;
  }

  /** What the chunk counts for against {@code max.unconfirmed.records}. */
  long weight() {
    return weight;
  }

  synchronized void seal() {
    ticket = run.acknowledgements.add(nextPosition);
    if (unconfirmed == 0) {
      settle();
    }
  }

  /**
   * @param delivered false if a transform dropped the record, or the worker skipped it
   */
  synchronized void confirm(LinkRecord record, boolean delivered) {
    if (unconfirmed == 0 || record.confirmed) {
      return;
    }
    record.confirmed = true;
    if (delivered) {
      deliveredMessages += record.messages;
      deliveredSamples += record.samples;
    }
    if (--unconfirmed == 0) {
      settle();
    }
  }

  /** Takes each record that is still unconfirmed as one that the worker has dropped. */
  synchronized void confirmRestAsSkipped() {
    if (unconfirmed > 0) {
      unconfirmed = 0;
      settle();
    }
  }

  synchronized boolean isSettled() {
    return unconfirmed == 0;
  }

  private void settle() {
    tally.add(Count.DELIVERED, deliveredMessages);
    tally.add(Count.SKIPPED, messages - deliveredMessages);
    tally.add(Count.SAMPLES, deliveredSamples);
    if (deliveredSamples > 0) {
      tally.addLatency(ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - oldestArrivalNanos);
    }
    run.acknowledgements.confirm(ticket);
  }
}
