package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.records.BlockStructs;
import io.rdmaconnect.connector.records.PackedColumn;
import io.rdmaconnect.connector.records.PackedSamples;
import io.rdmaconnect.connector.records.SampleGroup;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import org.apache.kafka.connect.data.SchemaAndValue;

/** What samples of one list of signals become in Kafka, and how much room they take. */
sealed interface RecordShape {
  RecordSizes sizes();

  /** The value of a record that holds just this sample. */
  SchemaAndValue valueOf(Sample sample, long receivedNanos);

  /** Begins a record of several samples. */
  SampleGroup open(int expectedSamples);

  /** The heap that a record of several samples takes besides them. */
  long groupHeapBytes();

  /** The heap that one sample's values take in such a record. */
  long packedHeapBytes(Sample sample);

  /** A Struct for each sample. */
  final class Rows implements RecordShape {
    private final SampleStructs structs;
    private final RecordSizes sizes;

    Rows(Signals signals, ValueConverter converter) {
      structs = new SampleStructs(signals);
      sizes = RecordSizes.ofRows(signals, converter);
    }

    @Override
    public RecordSizes sizes() {
      return sizes;
    }

    @Override
    public SchemaAndValue valueOf(Sample sample, long receivedNanos) {
      return new SchemaAndValue(structs.schema(), structs.of(sample, receivedNanos));
    }

    @Override
    public SampleGroup open(int expectedSamples) {
      return new PackedSamples(structs, expectedSamples);
    }

    @Override
    public long groupHeapBytes() {
      return 0;
    }

    @Override
    public long packedHeapBytes(Sample sample) {
      return (long) Long.BYTES * sample.size();
    }
  }

  /** A block, with an array for each signal. */
  final class Columns implements RecordShape {
    private static final int COLUMN_HEAP_BYTES = 64;

    private final BlockStructs blocks;
    private final RecordSizes sizes;
    private final int columns;
    private final long wordsPerSample;

    Columns(Signals signals, ValueConverter converter) {
      blocks = new BlockStructs(signals);
      sizes = RecordSizes.ofColumns(signals, converter);
      columns = signals.size();
      wordsPerSample =
          signals.list().stream().mapToLong(it -> PackedColumn.wordsPerValue(it.type())).sum();
    }

    @Override
    public RecordSizes sizes() {
      return sizes;
    }

    @Override
    public SchemaAndValue valueOf(Sample sample, long receivedNanos) {
      SampleGroup block = open(1);
      block.pack(sample, receivedNanos);
      return block.finish();
    }

    @Override
    public SampleGroup open(int expectedSamples) {
      return blocks.open(expectedSamples);
    }

    @Override
    public long groupHeapBytes() {
      return COLUMN_HEAP_BYTES * (columns + 1L);
    }

    @Override
    public long packedHeapBytes(Sample sample) {
      return Long.BYTES * wordsPerSample;
    }
  }
}
