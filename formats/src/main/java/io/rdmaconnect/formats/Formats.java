package io.rdmaconnect.formats;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every format, by name. To add one, write its {@link SampleCodec} and give it a line here. */
public final class Formats {
  public static final String DEFAULT = "villas.infiniband";

  /** A message is a record's value, unread. It has no codec. */
  public static final String BYTES = "bytes";

  /** A Connect converter reads and writes the messages. It has no codec. */
  public static final String CONVERTER = "converter";

  record Entry(
      String name, Function<FormatSettings, SampleCodec> factory, List<FormatKey> options) {}

  private static final List<Entry> ENTRIES =
      List.of(entry(DEFAULT, VillasInfinibandCodec::new), entry("jsonl", JsonLinesCodec::new));

  private Formats() {}

  private static Entry entry(
      String name, Function<FormatSettings, SampleCodec> factory, FormatKey... options) {
    return new Entry(name, factory, List.of(options));
  }

  /** The formats that have a codec. */
  public static List<String> sampleFormats() {
    return ENTRIES.stream().map(Entry::name).toList();
  }

  /** All that the {@code format} key takes. */
  public static List<String> names() {
    return Stream.concat(sampleFormats().stream(), Stream.of(BYTES, CONVERTER)).toList();
  }

  static Optional<Entry> find(String name) {
    return ENTRIES.stream().filter(entry -> entry.name().equals(name)).findFirst();
  }
}
