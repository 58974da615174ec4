package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.records.BlockValues;
import io.rdmaconnect.connector.records.SampleValues;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.ColumnCodec;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.OutboundRecord;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Makes one message of each sample in a record, so that each is paced by its own time. */
final class SampleEncoder implements ValueEncoder {
  private static final long NANOS_PER_MILLI = TimeUnit.MILLISECONDS.toNanos(1);

  private final FormatSettings format;
  private final @Nullable OriginClock clock;
  private final SampleValues values;
  private final BlockValues blocks;
  private final Sample sample = new Sample();
  private final ByteSink bytes = new ByteSink();
  private Signals signals;
  private SampleCodec codec;
  private Description description;
  private long[] arrivals = new long[1];
  private long[] origins = new long[1];
  private int[] ends = new int[1];
  private long[] times = new long[1];
  private boolean timedByArrival;

  /** The clock is null unless the replay goes by origin_ns. */
  SampleEncoder(FormatSettings format, @Nullable OriginClock clock) {
    this.clock = clock;
    this.format = format;
    signals = format.signals();
    values = new SampleValues(signals);
    blocks = new BlockValues(signals);
    codec = format.newCodec();
    description = describe(format);
  }

  static Description describe(FormatSettings format) {
    return Description.of(format.format(), format.options(), format.signals().toString());
  }

  @Override
  public int encode(SinkRecord record, long timestampNanos) {
    bytes.clear();
    if (BlockValues.isBlock(record.value())) {
      int count = blocks.open(record.value());
      makeRoom(count);
      for (int i = 0; i < count; i++) {
        append(i, blocks.read(i, sample), blocks.receivedNanos(), record, timestampNanos);
        if (i == 0 && appendRestByColumn(count)) {
          break;
        }
      }
      return count;
    }
    if (!(record.value() instanceof List<?> samples)) {
      appendRow(0, record.value(), record, timestampNanos);
      return 1;
    }
    makeRoom(samples.size());
    int index = 0;
    for (Object each : samples) {
      if (each instanceof Number || each instanceof Boolean) {
        throw new DataException(
            "An array of bare numbers could be one sample or many. Write {\"values\":[...]} for one.");
      }
      appendRow(index++, each, record, timestampNanos);
    }
    return index;
  }

  /** The block's first sample has chosen the codec, and the time that all of them get. */
  private boolean appendRestByColumn(int count) {
    long[][] words = blocks.plainWords();
    ColumnCodec columns = codec.columns().orElse(null);
    if (words == null || columns == null || clock != null || !blocks.hasSequence()) {
      return false;
    }
    for (int i = 1; i < count; i++) {
      origins[i] = blocks.originOf(i);
      ends[i] = ends[i - 1] + ends[0];
    }
    columns.write(sample.sequence(), origins, words, 1, count, bytes);
    Arrays.fill(times, 1, count, times[0]);
    return true;
  }

  private void makeRoom(int samples) {
    if (samples > ends.length) {
      ends = Arrays.copyOf(ends, samples);
      times = Arrays.copyOf(times, samples);
      origins = new long[samples];
      arrivals = Arrays.copyOf(arrivals, samples);
    }
  }

  private void appendRow(
      int index, @Nullable Object value, SinkRecord record, long timestampNanos) {
    Signals wanted = values.read(value, sample);
    append(index, wanted, values.receivedNanos(), record, timestampNanos);
  }

  /** Encodes the sample that was read last. */
  private void append(
      int index, Signals wanted, long arrival, SinkRecord record, long timestampNanos) {
    if (!wanted.equals(signals)) {
      FormatSettings changed = format.withSignals(wanted);
      codec = changed.newCodec();
      description = describe(changed);
    }
    signals = wanted;
    boolean timed = timestampNanos != OutboundRecord.NO_TIMESTAMP;
    if (!sample.hasSequence()) {
      sample.setSequence(record.originalKafkaOffset());
    }
    if (!sample.hasOrigin() && timed) {
      sample.setOriginNanos(timestampNanos);
    }
    codec.encode(sample, bytes);
    ends[index] = bytes.size();

    // Kafka's timestamps are in milliseconds. If this one is the first sample's time of arrival,
    // use each sample's own time of arrival, which is in nanoseconds.
    boolean arrived = arrival != SampleValues.NOT_RECEIVED;
    if (index == 0) {
      timedByArrival =
          timed
              && arrived
              && arrival >= timestampNanos
              && arrival - timestampNanos < NANOS_PER_MILLI;
    }
    arrivals[index] = timedByArrival && arrived ? arrival : timestampNanos;
    times[index] =
        clock == null
            ? arrivals[index]
            : clock.timeOf(record, sample.originNanos(), arrivals[index]);
  }

  @Override
  public void fill(int index, OutboundRecord message) {
    int start = index == 0 ? 0 : ends[index - 1];
    message
        .value(bytes.array(), start, ends[index] - start)
        .timestampNanos(times[index])
        .description(description);
  }

  @Override
  public long nanosOf(int index, long recordNanos) {
    return times[index];
  }

  @Override
  public void onSent(int index) {
    if (clock != null) {
      clock.onSent(times[index], arrivals[index]);
    }
  }
}
