package io.rdmaconnect.cli.export;

import io.rdmaconnect.formats.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts samples in rows. Streams share a row where their times are equal, and nothing is resampled.
 */
abstract class Table implements Exporter {
  static final String TIME = "time";
  static final String ORIGIN = "origin_ns";

  /** Each stream's columns, which follow {@link #TIME} and {@link #ORIGIN}. */
  final List<List<Column>> columns = new ArrayList<>();

  final long zero;
  private final Sample[] copies;
  private final @Nullable Sample[] row;
  private @Nullable Sample first;
  private long rowTime;

  Table(Streams streams) {
    zero = streams.window.zero();
    var names = new UniqueNames();
    names.claim(TIME);
    names.claim(ORIGIN);
    for (Streams.Stream stream : streams.list) {
      List<Column> own = Column.of(stream.signals());
      own.addFirst(new Column("sequence", "", Column.Kind.SEQUENCE, -1));
      own.replaceAll(column -> column.named(names.claim(streams.qualify(stream, column.name()))));
      columns.add(own);
    }
    copies = streams.list.stream().map(_ -> new Sample()).toArray(Sample[]::new);
    row = new Sample[copies.length];
  }

  /** The samples are by stream, with null for a stream that has none at this time. */
  abstract void writeRow(long nanosFromZero, long originNanos, @Nullable Sample[] samples)
      throws IOException;

  abstract void close() throws IOException;

  @Override
  public final void write(int stream, long time, Sample sample) throws IOException {
    if (time != rowTime || row[stream] != null) {
      endRow();
    }
    rowTime = time;
    row[stream] = copies[stream].copyFrom(sample);
    first = first == null ? row[stream] : first;
  }

  final void endRow() throws IOException {
    if (first != null) {
      writeRow(rowTime - zero, first.originNanos(), row);
      Arrays.fill(row, null);
      first = null;
    }
  }

  @Override
  public final void finish() throws IOException {
    endRow();
    close();
  }
}
