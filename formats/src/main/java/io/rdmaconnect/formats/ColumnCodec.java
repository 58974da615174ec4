package io.rdmaconnect.formats;

import java.util.List;

/** {@code csv} and {@code tsv}: seconds, nanoseconds, offset, sequence, values. */
final class ColumnCodec extends TableCodec {
  private ColumnCodec(FormatSettings settings, char usualSeparator) {
    super(settings, usualSeparator, new Columns(Columns.USUAL, List.of()));
  }

  static SampleCodec csv(FormatSettings settings) {
    return new ColumnCodec(settings, ',');
  }

  static SampleCodec tsv(FormatSettings settings) {
    return new ColumnCodec(settings, '\t');
  }

  @Override
  String headerStart() {
    return String.join(String.valueOf(separator), "secs", "nsecs", "offset", "sequence");
  }

  @Override
  void writeStart(Sample sample, ByteSink out) {
    writeNanos(sample, out.putDecimal(sample.originSeconds()).put(separator));
    out.put(separator)
        .putAscii("nan")
        .put(separator)
        .putAscii(Long.toUnsignedString(sample.sequence()));
  }
}
