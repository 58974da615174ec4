package io.rdmaconnect.formats;

import static io.rdmaconnect.formats.FormatKey.BITS;
import static io.rdmaconnect.formats.FormatKey.COMMENT_PREFIX;
import static io.rdmaconnect.formats.FormatKey.COMPACT;
import static io.rdmaconnect.formats.FormatKey.DELIMITER;
import static io.rdmaconnect.formats.FormatKey.DEV_ID;
import static io.rdmaconnect.formats.FormatKey.ENDIANESS;
import static io.rdmaconnect.formats.FormatKey.FAKE;
import static io.rdmaconnect.formats.FormatKey.HEADER;
import static io.rdmaconnect.formats.FormatKey.INDENT;
import static io.rdmaconnect.formats.FormatKey.REAL_PRECISION;
import static io.rdmaconnect.formats.FormatKey.SCHEMA;
import static io.rdmaconnect.formats.FormatKey.SEPARATOR;
import static io.rdmaconnect.formats.FormatKey.SKIP_FIRST_LINE;
import static io.rdmaconnect.formats.FormatKey.SOURCE_INDEX;
import static io.rdmaconnect.formats.FormatKey.VALIDATE_SOURCE_INDEX;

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
      List.of(
          entry(DEFAULT, VillasInfinibandCodec::new),
          entry("villas.binary", VillasBinaryCodec::bigEndian, SOURCE_INDEX, VALIDATE_SOURCE_INDEX),
          entry("villas.web", VillasBinaryCodec::littleEndian, SOURCE_INDEX, VALIDATE_SOURCE_INDEX),
          entry("villas.human", VillasHumanCodec::new, lineOptions()),
          entry("json", JsonCodec::new, INDENT, COMPACT),
          entry("json.kafka", JsonKafkaCodec::new, INDENT, COMPACT, SCHEMA),
          entry("jsonl", JsonLinesCodec::new),
          entry("csv", ColumnCodec::csv, lineOptions(SEPARATOR)),
          entry("tsv", ColumnCodec::tsv, lineOptions(SEPARATOR)),
          entry("raw", RawCodec::raw, BITS, ENDIANESS, FAKE),
          entry("gtnet", RawCodec::gtnet, BITS, ENDIANESS, FAKE),
          entry("opal.asyncip", OpalAsyncIpCodec::new, DEV_ID),
          entry("protobuf", ProtobufCodec::new),
          entry("avro", AvroCodec::new));

  private Formats() {}

  private static Entry entry(
      String name, Function<FormatSettings, SampleCodec> factory, FormatKey... options) {
    return new Entry(name, factory, List.of(options));
  }

  private static FormatKey[] lineOptions(FormatKey... more) {
    return Stream.concat(
            Stream.of(DELIMITER, HEADER, SKIP_FIRST_LINE, COMMENT_PREFIX, REAL_PRECISION),
            Stream.of(more))
        .toArray(FormatKey[]::new);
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
