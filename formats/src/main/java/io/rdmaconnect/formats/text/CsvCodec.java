package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;

/** {@code csv} and {@code tsv}: seconds, nanoseconds, offset, sequence, values. */
public final class CsvCodec extends DelimitedTextCodec {
  public CsvCodec(FormatSettings settings, char usualSeparator) {
    super(settings, usualSeparator, Role.VILLAS);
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
