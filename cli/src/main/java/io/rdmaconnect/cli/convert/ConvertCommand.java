package io.rdmaconnect.cli.convert;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.input.FileFlags;
import io.rdmaconnect.cli.input.InputFile;
import io.rdmaconnect.cli.input.InputFormats;
import io.rdmaconnect.cli.options.Choices;
import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.cli.options.FormatPair;
import io.rdmaconnect.formats.Comtrade;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.SampleWriter;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Streams samples from one format to another. */
@Command(
    name = "convert",
    description =
        "Converts samples between formats, from a file or standard input to standard output.",
    footer = "%nExample: rdma-connect convert --input run.csv --to jsonl > run.jsonl")
public final class ConvertCommand implements Callable<Integer> {
  @Option(
      names = "--input",
      paramLabel = "FILE",
      description = "Read this file, such as a .csv or a COMTRADE .cfg. Default: standard input.")
  Path input = InputFile.STANDARD_INPUT;

  @Option(
      names = "--from",
      paramLabel = "FORMAT",
      completionCandidates = InputFormats.class,
      description =
          "The input's format: ${COMPLETION-CANDIDATES}. Default: by the file's extension.")
  @Nullable String from;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "FORMAT",
      completionCandidates = Choices.SampleFormats.class,
      description = "The output's format.")
  String to = "";

  @Option(
      names = "--signals",
      paramLabel = "LIST",
      description = "Such as 3f2i1b, or name:type[:unit],... A format with no framing needs it.")
  @Nullable String signals;

  @Option(
      names = "--from-option",
      paramLabel = "NAME=VALUE",
      description = "An option of the input's format, such as bits=64. Repeatable.")
  Map<String, String> fromOptions = new LinkedHashMap<>();

  @Option(
      names = "--to-option",
      paramLabel = "NAME=VALUE",
      description = "An option of the output's format. Repeatable.")
  Map<String, String> toOptions = new LinkedHashMap<>();

  @Option(
      names = "-X",
      paramLabel = "KEY=VALUE",
      description = "A format key such as format.bits=64, for each side that takes it.")
  Map<String, String> connectorKeys = new LinkedHashMap<>();

  @Mixin FileFlags fileFlags = new FileFlags();

  private final Console console;
  private @Nullable SampleWriter writer;

  public ConvertCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    try (InputFile file = inputFile()) {
      try {
        copy(file);
      } catch (FormatException e) {
        flush();
        throw Failure.of(e.getMessage(), e);
      }
    } catch (IOException e) {
      throw Failure.ofOutput(e);
    }
    return 0;
  }

  private InputFile inputFile() {
    CommandConfig keys =
        new CommandConfig(connectorKeys).option("--signals", FormatKey.SIGNALS.key(), signals);
    for (String key : keys.asMap().keySet()) {
      if (FormatKey.named(key).filter(each -> each != FormatKey.FORMAT).isEmpty()) {
        console.say(key + " has no effect on a conversion.");
      }
    }
    var file =
        new InputFile(
            input,
            keys,
            new FormatPair.Side(inputFormat(), fromOptions),
            new FormatPair.Side(to, toOptions),
            fileFlags.parse(console),
            console);
    if (!file.holdsSamples() || !file.target().hasCodec()) {
      throw Failure.usage("The format bytes holds no samples. Name the format of those bytes.");
    }
    return file;
  }

  private String inputFormat() {
    if (to.equalsIgnoreCase(Comtrade.FORMAT)) {
      throw Failure.usage(
          "convert reads COMTRADE, and only export writes it. Give --to another format.");
    }
    return from != null
        ? from
        : InputFile.formatOf(input)
            .orElseThrow(
                () ->
                    Failure.usage(
                        "Name the input's format with --from. For any table of text, that is csv."));
  }

  private void copy(InputFile file) throws IOException {
    SampleReader reader = file.openSamples(this::flush);
    var sample = new Sample();
    boolean found = read(file, reader, sample);
    SampleWriter out = withNames(file.target(), reader).newCodec().writer(console.out());
    writer = out;
    for (; found; found = read(file, reader, sample)) {
      try {
        out.write(sample);
      } catch (FormatException e) {
        throw e.at(reader.position());
      }
    }
    out.finish();
  }

  /** The input's own names and units are kept, unless the user has given others. */
  private static FormatSettings withNames(FormatSettings format, SampleReader reader) {
    Signals ofInput = format.signals().isNamed() ? Signals.UNDECLARED : reader.signals();
    if (!ofInput.isNamed()) {
      return format;
    }
    if (format.signals().isDeclared() && format.signals().size() != ofInput.size()) {
      return format;
    }
    List<Signal> typed = new ArrayList<>();
    for (Signal signal : ofInput.list()) {
      SignalType type =
          format.signals().isDeclared() ? format.signals().type(typed.size()) : signal.type();
      typed.add(new Signal(signal.name(), type, signal.unit()));
    }
    // Avro has names only as the fields of a record, each with its type.
    boolean needsTypes = format.format().equals("avro") && format.text(FormatKey.SCHEMA).isEmpty();
    return needsTypes
        ? format.withSignals(Signals.of(typed))
        : format.withLabels(Signals.of(typed));
  }

  private static boolean read(InputFile file, SampleReader reader, Sample into) {
    try {
      return reader.read(into);
    } catch (IOException e) {
      throw Failure.cannot("read " + file.name(), e);
    } catch (OutOfMemoryError e) {
      throw file.tooLarge(e);
    }
  }

  private void flush() {
    try {
      if (writer != null) {
        writer.flush();
      }
    } catch (IOException e) {
      throw Failure.ofOutput(e);
    }
  }
}
