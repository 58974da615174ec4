package io.rdmaconnect.formats.codec;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import java.util.List;

/** Refuses what a narrow format has no room for. */
public final class Limits {
  private Limits() {}

  /** The sample's seconds as an unsigned 32-bit number. */
  public static int seconds32(Sample sample) {
    if (sample.originSeconds() >>> Integer.SIZE != 0) {
      throw new FormatException(
          "Its time, %d ns, is not between the years 1970 and 2106. Shift it, or use a format such as villas.infiniband or avro."
              .formatted(sample.originNanos()));
    }
    return (int) sample.originSeconds();
  }

  /** The integer at an index, as a signed number of this many bits. */
  public static long integer(Sample sample, int index, int bits) {
    long value = sample.getInteger(index);
    int unused = Long.SIZE - bits;
    if ((value << unused) >> unused != value) {
      throw new FormatException(
          "Value %d is %d, which does not fit a signed %d-bit integer. Use a wider format."
              .formatted(index, value, bits));
    }
    return value;
  }

  public static void refuseTypes(FormatSettings settings, SignalType... missing) {
    for (Signal signal : settings.signals().list()) {
      if (List.of(missing).contains(signal.type())) {
        throw new FormatException(
            "%s cannot hold the %s signal %s. Change its type in signals, or use a format such as villas.infiniband or protobuf."
                .formatted(settings.format(), signal.type().word(), SafeText.quote(signal.name())));
      }
    }
  }
}
