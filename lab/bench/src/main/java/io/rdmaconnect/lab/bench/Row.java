package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.report.Comparison;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every benchmark, in the order of a run. */
enum Row {
  RC_SEND(Row.VERBS, rig -> VerbsRows.send(rig, false)),
  UD_SEND(Row.VERBS, rig -> VerbsRows.send(rig, true)),
  WRITE(Row.VERBS, VerbsRows::write),
  RC_ROUND_TRIP(Row.VERBS, VerbsRows::roundTrip),
  RING(Row.VERBS, VerbsRows::ring),
  RING_64K(Row.VERBS, VerbsRows::largeRecords),
  RING_COMMANDS(Row.VERBS, VerbsRows::commands),
  FRAME_COST("memory", FrameCostRow::measure),
  SHM_RATE("shm", ShmRows::rate),
  SHM_THREADS("shm", ShmRows::rateWithLinkThreads),
  SHM_ROUND_TRIP("shm", ShmRows::roundTrip),
  C_STEP("shm", StepRow::measure),
  PYTHON("shm", PythonRow::measure),
  SOURCE_BYTES("connect", rig -> SourceRows.throughput(rig, Encoding.BYTES)),
  SOURCE_JSON("connect", rig -> SourceRows.throughput(rig, Encoding.JSON)),
  SINK_BYTES("connect", rig -> SinkRows.throughput(rig, Encoding.BYTES)),
  SINK_JSON("connect", rig -> SinkRows.throughput(rig, Encoding.JSON)),
  LATENCY("connect", LatencyRow::measure),
  IDLE("connect", IdleRow::measure),
  SCALING("connect", ScalingRow::measure),
  BLOCKS_IN("blocks", BlockRows::in),
  BLOCKS_OUT("blocks", BlockRows::out),
  BLOCKS_JSON("blocks", BlockRows::json),
  EXPORT("blocks", BlockRows::export),
  COMPRESSION("blocks", CompressionRow::measure),
  CODECS("formats", CodecRow::measure);

  static final String VERBS = "verbs";

  final String group;

  @SuppressWarnings("ImmutableEnumChecker") // None of them holds state.
  final Function<Rig, List<Comparison>> measure;

  Row(String group, Function<Rig, List<Comparison>> measure) {
    this.group = group;
    this.measure = measure;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The row or the group of this name. */
  static List<Row> named(String name) {
    List<Row> rows =
        Stream.of(values())
            .filter(row -> row.label().equals(name) || row.group.equals(name))
            .toList();
    if (rows.isEmpty()) {
      throw new IllegalArgumentException("There is no row, group or option '" + name + "'.");
    }
    return rows;
  }

  static String listing() {
    return Stream.of(values())
        .map(row -> row.group)
        .distinct()
        .map(
            group ->
                "  %-9s%s"
                    .formatted(
                        group, String.join(" ", named(group).stream().map(Row::label).toList())))
        .collect(Collectors.joining("\n"));
  }
}
