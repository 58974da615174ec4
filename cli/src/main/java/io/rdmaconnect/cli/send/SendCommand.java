package io.rdmaconnect.cli.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.input.FileFlags;
import io.rdmaconnect.cli.input.InputFile;
import io.rdmaconnect.cli.input.InputFormats;
import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.cli.options.FormatPair;
import io.rdmaconnect.cli.options.LinkOptions;
import io.rdmaconnect.cli.options.SecondsConverter;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.Protocol;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plays the simulator for a source connector. */
@Command(
    name = "send",
    description = {
      "Sends a file's samples, or generated ones, to a source connector.",
      "On rc it speaks send, as that connector does. On a ring it reconnects, resends, and exits 0"
          + " only when the peer has acknowledged all, and rejected none."
    },
    footer = "%nExample: rdma-connect send --connect 192.0.2.1:1337 --rate 10000 --count 50000")
public final class SendCommand implements Callable<Integer> {
  @Mixin LinkOptions options = new LinkOptions();

  @Option(
      names = "--input",
      paramLabel = "FILE",
      description =
          "Send this file, such as a .csv or a COMTRADE .cfg, or - for standard input. Default: a generated grid.")
  @Nullable Path input;

  @Option(
      names = "--input-format",
      paramLabel = "TYPE",
      completionCandidates = InputFormats.class,
      description = "The file's format. Default: by its extension, else jsonl.")
  @Nullable String inputFormat;

  @Option(
      names = "--input-option",
      paramLabel = "NAME=VALUE",
      description = "An option of the file's format, such as bits=64. Repeatable.")
  Map<String, String> inputOptions = new LinkedHashMap<>();

  @Option(
      names = "--rate",
      paramLabel = "HZ",
      description = "Samples a second. Default: as fast as the peer takes them.")
  double rate;

  @Option(names = "--stream", paramLabel = "NAME", description = "The stream's name on a ring.")
  @Nullable String stream;

  @Option(
      names = "--run",
      paramLabel = "NAME",
      description = "The run's name. Runs with one name are one experiment.")
  String run = "";

  @Option(
      names = "--tag",
      paramLabel = "KEY=VALUE",
      description = "A note to keep with the run. Repeatable.")
  Map<String, String> tags = new LinkedHashMap<>();

  @Option(
      names = "--key",
      paramLabel = "TEXT",
      description =
          "The key of records with none. A source keeps a sample's with samples.key=peer.")
  @Nullable String key;

  @Option(names = "--wall-clock", description = "Set origin_ns to the time of sending.")
  boolean wallClock;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      converter = SecondsConverter.class,
      description = "Fail after this long with no peer or no progress. 0 is never. Default: 120.")
  Duration timeout = Duration.ofMinutes(2);

  @Mixin FileFlags fileFlags = new FileFlags();

  private final Console console;

  public SendCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    CommandConfig keys = options.keys().option("--stream", LinkKey.STREAM_NAME.key(), stream);
    LinkSettings settings = keys.link(Direction.OUTBOUND);
    long limit = options.count().orElse(Long.MAX_VALUE);
    Schedule schedule = schedule();
    keys.warnOfUnusedKeys(Direction.OUTBOUND, console);
    if (key != null && settings.protocol() == Protocol.SEND) {
      console.say("--key has no effect: the send protocol carries no keys. Use --protocol ring.");
    }
    if ((!run.isEmpty() || !tags.isEmpty()) && settings.protocol() != Protocol.RING) {
      throw Failure.usage(
          "Only a ring carries --run and --tag. Use --protocol ring here and on the source.");
    }
    console.stop().awaitOnSignal();
    try (RecordInput records = openInput(keys);
        Outbound link =
            Outbound.open(
                "send",
                settings,
                Outbound.Reconnect.RESEND,
                settings.protocol() == Protocol.SEND ? List.of() : List.of(describe(records)))) {
      var sender = new Sender(link, settings, schedule, timeout, console);
      return sender.send(records, limit) ? 0 : Failure.FAILED;
    }
  }

  private Schedule schedule() {
    if (!Double.isFinite(rate) || rate < 0) {
      throw Failure.usage("--rate is " + rate + ". Give the samples a second, such as 10000.");
    }
    return rate == 0 ? Schedule.AT_ONCE : new RateLimiter(rate);
  }

  private Description describe(RecordInput records) {
    try {
      return records.description().withRun(rate, run, tags);
    } catch (IllegalArgumentException e) {
      throw Failure.usage(String.valueOf(e.getMessage()));
    }
  }

  private RecordInput openInput(CommandConfig keys) {
    FileOptions fileOptions = fileFlags.parse(console);
    if (input == null) {
      if (!fileOptions.flags().isEmpty()) {
        throw Failure.usage(
            fileOptions.flags().iterator().next() + " describes a file. Add --input FILE.");
      }
      if (inputFormat != null || !inputOptions.isEmpty()) {
        throw Failure.usage("--input-format and --input-option describe a file. Add --input FILE.");
      }
      FormatSettings format = keys.format();
      return new GeneratedInput(format.signals(), encoder(format));
    }
    var file =
        new InputFile(
            input,
            keys,
            new FormatPair.Side(
                inputFormat == null ? FileInput.formatOf(input) : inputFormat, inputOptions),
            new FormatPair.Side(
                keys.asMap().getOrDefault(FormatKey.FORMAT.key(), Formats.DEFAULT), Map.of()),
            fileOptions,
            console);
    if (!file.holdsSamples()) {
      throw Failure.usage("A file of bytes is jsonl. Use --format bytes, and no --input-format.");
    }
    return new FileInput(file, encoder(file.target()), console);
  }

  private RecordEncoder encoder(FormatSettings format) {
    return new RecordEncoder(format, key == null ? null : key.getBytes(UTF_8), wallClock);
  }
}
