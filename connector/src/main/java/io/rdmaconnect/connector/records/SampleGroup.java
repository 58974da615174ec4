package io.rdmaconnect.connector.records;

import io.rdmaconnect.formats.ColumnCodec;
import io.rdmaconnect.formats.Sample;
import org.apache.kafka.connect.data.SchemaAndValue;

/** The samples that the source collects for one record, as rows or as columns. */
public interface SampleGroup {
  /** Whether this sample can follow the others in the same record. */
  boolean takes(Sample sample, long receivedNanos);

  /** Copies in a sample that it takes, and that conforms to the signals. */
  void pack(Sample sample, long receivedNanos);

  /**
   * Copies in the frames that it takes, from the first on, and returns how many. They follow the
   * last sample that was packed, and have its signals.
   */
  default int pack(ColumnCodec codec, ColumnCodec.Frames frames, long receivedNanos) {
    return 0;
  }

  int size();

  /** The record's value. No sample may be added afterwards. */
  SchemaAndValue finish();
}
