package io.rdmaconnect.cli.recording;

import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One run's samples in one partition, as they lie there: repeats and all. */
final class SampleCursor implements AutoCloseable {
  private final StoredRun run;
  private final SpanReader records;
  private final RunKey.Reader keys;
  private final SampleDecoder decoder;
  private final Consumer<RunKey> others;
  private Span span;
  private @Nullable StoredSample current;
  private long millis;

  /** Tells {@code others} of each record that it passes over. */
  SampleCursor(Cluster cluster, StoredRun run, Span span, Consumer<RunKey> others) {
    this.run = run;
    this.span = span;
    this.others = others;
    keys = new RunKey.Reader(cluster.values);
    decoder = new SampleDecoder(cluster.values, run.recordedSignals());
    records = new SpanReader(cluster, span);
  }

  Span span() {
    return span;
  }

  void seek(Span next) {
    span = next;
    records.seek(next);
    decoder.clear();
    current = null;
  }

  /** What {@link #next} gave last. */
  @Nullable StoredSample current() {
    return current;
  }

  /** The timestamp of that sample's record. */
  long millis() {
    return millis;
  }

  /** The next sample, or null at the span's end. */
  @Nullable StoredSample next() {
    while ((current = decoder.next()) == null) {
      ConsumerRecord<byte[], byte[]> record = records.next();
      if (record == null) {
        return null;
      }
      RunKey key = keys.of(record);
      long restarts = run.restartsAt(key);
      if (restarts >= 0) {
        millis = record.timestamp();
        decoder.open(record, restarts);
      } else if (key != null) {
        others.accept(key);
      }
    }
    return current;
  }

  /** See {@link SampleDecoder#nextColumns}. */
  @Nullable SampleColumns nextColumns(long shift, long endTime) {
    return decoder.nextColumns(shift, endTime);
  }

  @Override
  public void close() {
    records.close();
  }
}
