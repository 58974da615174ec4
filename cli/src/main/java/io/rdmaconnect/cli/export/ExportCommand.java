package io.rdmaconnect.cli.export;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.options.Choices;
import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.cli.options.FileKinds;
import io.rdmaconnect.cli.options.FormatPair;
import io.rdmaconnect.cli.recording.Cluster;
import io.rdmaconnect.cli.recording.KafkaOptions;
import io.rdmaconnect.cli.recording.Progress;
import io.rdmaconnect.cli.recording.Recording;
import io.rdmaconnect.cli.recording.SampleColumns;
import io.rdmaconnect.cli.recording.Track;
import io.rdmaconnect.cli.recording.WindowOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Writes a window of a recording to a file. */
@Command(
    name = "export",
    description =
        "Writes a run, or a window of it, from Kafka to a file. The file appears only when it is whole.",
    footer =
        "%nExample: rdma-connect export --run fault-7 --from 14s --to 16s --output fault.parquet")
public final class ExportCommand implements Callable<Integer> {
  @Mixin WindowOptions window = new WindowOptions();

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description =
          "Its extension picks the kind: .csv, .tsv, .parquet, .cfg or .cff (COMTRADE), .svg, .jsonl, .json, .avro or .dat.")
  Path output = Path.of("");

  @Option(
      names = "--output-format",
      paramLabel = "FORMAT",
      completionCandidates = Choices.SampleFormats.class,
      description = "Write a format of convert, whatever the extension.")
  @Nullable String format;

  @Option(
      names = "--output-option",
      paramLabel = "NAME=VALUE",
      description = "An option of that format, such as bits=64. Repeatable.")
  Map<String, String> formatOptions = new LinkedHashMap<>();

  @Mixin KafkaOptions kafka = new KafkaOptions();

  private final Console console;

  private interface Kind {
    Exporter open(Streams streams, PendingFiles files) throws IOException;
  }

  public ExportCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    window.check();
    Kind kind = kind();
    console.stop().awaitOnSignal();
    try (var files = new PendingFiles(output);
        Cluster cluster = kafka.connect(console);
        Recording recording = window.open(cluster)) {
      var streams = new Streams(recording);
      Exporter exporter = kind.open(streams, files);
      long samples = copy(recording, streams, exporter, new Progress(console));
      exporter.finish();
      List<Path> written = files.commit();
      recording.sayWarnings();
      console.say(
          "Wrote %d samples to %s."
              .formatted(
                  samples, written.stream().map(Path::toString).collect(Collectors.joining(", "))));
      return 0;
    } catch (IOException e) {
      throw Failure.cannot("write " + output, e);
    } catch (FormatException e) {
      throw Failure.of("Cannot write " + output + ". " + e.getMessage(), e);
    }
  }

  static long copy(Recording recording, Streams streams, Exporter exporter, Progress progress)
      throws IOException {
    ParquetTable ofColumns =
        exporter instanceof ParquetTable table && streams.list.size() == 1 ? table : null;
    long samples = 0;
    for (Track track; (track = recording.next()) != null; samples++) {
      exporter.write(streams.indexOf(track), track.time(), track.current().sample());
      SampleColumns columns = ofColumns == null ? null : recording.nextColumns();
      if (ofColumns != null && columns != null) {
        ofColumns.write(columns);
        samples += columns.count();
      }
      if (progress.isDue()) {
        progress.say(
            "So far: %d samples, up to %s."
                .formatted(samples, recording.window().describe(track.time())));
      }
    }
    return samples;
  }

  private Kind kind() {
    String extension = FileKinds.extensionOf(output);
    Kind own =
        switch (extension) {
          case "csv" -> (streams, files) -> new CsvTable(streams, ',', files.create(output));
          case "tsv" -> (streams, files) -> new CsvTable(streams, '\t', files.create(output));
          case "parquet" -> (streams, files) -> new ParquetTable(streams, files.create(output));
          case "svg" ->
              (streams, files) -> new SvgPlot(streams, files.create(output), console::say);
          case "cfg", "cff" ->
              (streams, files) ->
                  FilePerStream.of(
                      streams,
                      output,
                      (stream, path) -> new ComtradeWriter(stream, path, files, console::say));
          default -> null;
        };
    if (own != null && format == null) {
      if (!formatOptions.isEmpty()) {
        throw Failure.usage(
            "A ."
                + extension
                + " file has no options. Remove --output-option, or add --output-format.");
      }
      return own;
    }
    String name =
        format != null ? format : FileKinds.formatOf(output).orElseThrow(this::unknownKind);
    var side = new FormatPair.Side(name, formatOptions);
    // The true signals are not known yet, and a format with no framing needs some to be checked.
    FormatSettings settings =
        FormatPair.of(new CommandConfig(Map.of(FormatKey.SIGNALS.key(), "1f")), side, side).to();
    if (!settings.hasCodec()) {
      throw Failure.usage("The format bytes holds no samples. Name another with --output-format.");
    }
    return (streams, files) ->
        FilePerStream.of(
            streams,
            output,
            (stream, path) ->
                new FormatFile(settings.withSignals(stream.signals()), files.create(path)));
  }

  private Failure unknownKind() {
    return Failure.usage(
        "The name %s shows no kind of file. End it in .csv, .parquet, .cfg, .cff, .svg or .jsonl, or give --output-format."
            .formatted(output));
  }
}
