package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import java.util.List;

/** {@code villas.human}: {@code SECONDS.NANOS(SEQUENCE)}, then a tab before each value. */
public final class VillasHumanCodec extends DelimitedTextCodec {
  public VillasHumanCodec(FormatSettings settings) {
    super(settings, '\t', List.of(Role.STAMP));
  }

  @Override
  String headerStart() {
    return "seconds.nanoseconds+offset(sequence)";
  }

  @Override
  void writeStart(Sample sample, ByteSink out) {
    if (sample.originNanos() < 0) {
      throw new FormatException(
          "Its time, %d ns, is before 1970. Shift it, or use csv.".formatted(sample.originNanos()));
    }
    writeNanos(sample, out.putDecimal(sample.originSeconds()).put('.'));
    out.put('(').putAscii(Long.toUnsignedString(sample.sequence())).put(')');
  }
}
