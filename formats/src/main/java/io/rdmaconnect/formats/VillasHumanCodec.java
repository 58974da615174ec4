package io.rdmaconnect.formats;

/** {@code villas.human}: {@code SECONDS.NANOS(SEQUENCE)}, then a tab before each value. */
final class VillasHumanCodec extends TableCodec {
  VillasHumanCodec(FormatSettings settings) {
    super(settings, '\t', Columns.of(Columns.Role.STAMP));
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
