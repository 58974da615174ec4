package io.rdmaconnect.formats;

import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every format, by name. */
public final class Formats {
  public static final String DEFAULT = "villas.infiniband";

  /** A message is a record's value, unread. It has no codec. */
  public static final String BYTES = "bytes";

  /** A Connect converter reads and writes the messages. It has no codec. */
  public static final String CONVERTER = "converter";

  static final SequencedMap<String, Function<FormatSettings, SampleCodec>> CODECS =
      FormatProvider.INSTANCE.codecs();

  private Formats() {}

  /** The formats that have a codec. */
  public static List<String> sampleFormats() {
    return List.copyOf(CODECS.keySet());
  }

  /** All that the {@code format} key takes. */
  public static List<String> names() {
    return Stream.concat(sampleFormats().stream(), Stream.of(BYTES, CONVERTER)).toList();
  }
}
