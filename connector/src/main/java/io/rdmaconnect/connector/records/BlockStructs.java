package io.rdmaconnect.connector.records;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.ColumnCodec;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** Makes a Struct of consecutive samples, with an array for each signal, all with one schema. */
public final class BlockStructs {
  /** Reserve at most this many values in advance, since a slow stream may never fill its block. */
  private static final int MOST_RESERVED_VALUES = 16_384;

  private final Signals signals;
  private final Schema schema;
  private final List<Field> signalFields;

  /** Takes a list with each of the samples' signals. Throws as {@link #checkNames} does. */
  public BlockStructs(Signals signals) {
    checkNames(signals);
    this.signals = signals;
    SchemaBuilder struct =
        SchemaBuilder.struct()
            .name(RecordNames.BLOCK)
            .field(RecordNames.SEQUENCE, Schema.INT64_SCHEMA)
            .field(RecordNames.ORIGIN_NS, Schema.INT64_SCHEMA)
            .field(RecordNames.RECEIVED_NS, Schema.INT64_SCHEMA)
            .field(RecordNames.SAMPLE_COUNT, Schema.INT32_SCHEMA)
            .field(RecordNames.ORIGIN_OFFSETS_NS, SchemaBuilder.array(Schema.INT64_SCHEMA).build());
    for (Signal signal : signals.list()) {
      SchemaBuilder array = SchemaBuilder.array(SampleStructs.typeOf(signal).build());
      struct.field(signal.name(), SampleStructs.fieldOf(signal, array));
    }
    schema = struct.build();
    signalFields = signals.list().stream().map(signal -> schema.field(signal.name())).toList();
  }

  /** Throws a {@link FormatException} if a signal has the name of a block's own field. */
  public static void checkNames(Signals signals) {
    for (Signal signal : signals.list()) {
      if (BlockValues.isOwnField(signal.name())) {
        throw new FormatException(
            "A signal cannot be named %s, which is a block's own field. Rename it, or set samples.layout=rows."
                .formatted(SafeText.quote(signal.name())));
      }
    }
  }

  public SampleGroup open(int expectedSamples) {
    return new Block(Math.min(expectedSamples, MOST_RESERVED_VALUES / (signals.size() + 1)));
  }

  private final class Block implements SampleGroup {
    private final Struct struct = new Struct(schema);
    private final PackedColumn offsets;
    private final PackedColumn[] columns = new PackedColumn[signals.size()];
    private final long[] row = new long[columns.length];
    private long firstSequence;
    private long firstOrigin;
    private long firstArrival;
    private int samples;

    Block(int reserved) {
      offsets = column(schema.field(RecordNames.ORIGIN_OFFSETS_NS), SignalType.INTEGER, reserved);
      for (int i = 0; i < columns.length; i++) {
        columns[i] = column(signalFields.get(i), signals.type(i), reserved);
      }
    }

    private PackedColumn column(Field field, SignalType type, int reserved) {
      var column = new PackedColumn(type, field.schema().valueSchema(), reserved);
      struct.put(field, column);
      return column;
    }

    /** A reader finds each sequence and time by adding to the first, so both sums must be right. */
    @Override
    public boolean takes(Sample sample, long receivedNanos) {
      return samples == 0
          || (sample.sequence() == firstSequence + samples
              && keepsTime(sample.originNanos(), receivedNanos));
    }

    private boolean keepsTime(long originNanos, long receivedNanos) {
      boolean offsetFits = (originNanos - firstOrigin < 0) == (originNanos < firstOrigin);
      // A block has one time of arrival, which is all the time that a sample with no origin has.
      return offsetFits && (originNanos != 0 || firstOrigin != 0 || receivedNanos == firstArrival);
    }

    @Override
    public void pack(Sample sample, long receivedNanos) {
      if (samples++ == 0) {
        firstSequence = sample.sequence();
        firstOrigin = sample.originNanos();
        firstArrival = receivedNanos;
        struct
            .put(RecordNames.SEQUENCE, firstSequence)
            .put(RecordNames.ORIGIN_NS, firstOrigin)
            .put(RecordNames.RECEIVED_NS, receivedNanos);
      }
      offsets.packWord(sample.originNanos() - firstOrigin);
      sample.copyBits(row, 0);
      for (int i = 0; i < columns.length; i++) {
        columns[i].pack(row[i]);
      }
    }

    @Override
    public int pack(ColumnCodec codec, ColumnCodec.Frames frames, long receivedNanos) {
      offsets.reserve(frames.count());
      long[] times = offsets.array();
      int read = codec.readOrigins(frames, firstSequence + samples, times, samples);
      int count = 0;
      while (count < read && keepsTime(times[samples + count], receivedNanos)) {
        times[samples + count++] -= firstOrigin;
      }
      offsets.grow(count);
      ColumnCodec.Frames taken = frames.limit(count);
      for (int i = 0; i < columns.length; i++) {
        columns[i].reserve(count);
        codec.readSignal(taken, i, columns[i].array(), samples);
        columns[i].grow(count);
      }
      samples += count;
      return count;
    }

    @Override
    public int size() {
      return samples;
    }

    @Override
    public SchemaAndValue finish() {
      offsets.trim();
      for (PackedColumn column : columns) {
        column.trim();
      }
      return new SchemaAndValue(schema, struct.put(RecordNames.SAMPLE_COUNT, samples));
    }
  }
}
