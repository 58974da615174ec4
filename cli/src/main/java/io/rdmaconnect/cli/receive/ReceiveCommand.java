package io.rdmaconnect.cli.receive;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.console.LinkMonitor;
import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.cli.options.FileKinds;
import io.rdmaconnect.cli.options.LinkOptions;
import io.rdmaconnect.cli.options.SecondsConverter;
import io.rdmaconnect.cli.plot.LiveView;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plays the simulator for a sink connector. */
@Command(
    name = "receive",
    description = {
      "Takes records from a sink connector, and prints them as jsonl.",
      "On rc it speaks ring, as that connector does. It acknowledges only what it has written."
    },
    footer = "%nExample: rdma-connect receive --listen 0.0.0.0:1338 --output run.jsonl")
public final class ReceiveCommand implements Callable<Integer> {
  private static final Set<String> OTHER_KINDS =
      Set.of("csv", "tsv", "avro", "parquet", "cfg", "cff", "svg", "xlsx", "mat");

  @Mixin LinkOptions options = new LinkOptions();

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description =
          "Append to this file, make lines durable before acknowledging them, and resume from it."
              + " --count includes the lines that it holds.")
  @Nullable Path file;

  @Option(names = "--quiet", description = "Print no records, only progress and the summary.")
  boolean quiet;

  @Option(names = "--plot", description = "Draw the signals, rate and gaps in the terminal.")
  boolean plot;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      converter = SecondsConverter.class,
      description = "Stop after this long with no new record. Default: 0, which is never.")
  Duration timeout = Duration.ZERO;

  private final Console console;

  public ReceiveCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    CommandConfig keys = options.keys();
    LinkSettings settings = keys.link(Direction.INBOUND);
    FormatSettings format = keys.format();
    OptionalLong count = options.count();
    LiveView view = view();
    keys.warnOfUnusedKeys(Direction.INBOUND, console);
    var positions = new OutputPositions();
    var counter = new GapCounter(settings.protocol(), format);
    try (Output output = output(positions, counter, view != null)) {
      long maxLines = Math.max(0, count.orElse(Long.MAX_VALUE) - output.earlierLines());
      if (output.earlierLines() > 0) {
        console.say(
            file
                + " holds "
                + output.earlierLines()
                + (maxLines == 0
                    ? " lines, which meets --count."
                    : " lines. Resuming after them."));
      }
      if (maxLines == 0) {
        return 0;
      }
      Receiver.SampleListener listener = view == null ? (_, _, _, _) -> {} : view::add;
      var receiver =
          new Receiver(
              settings.protocol(),
              new PeerFormats(
                  format,
                  keys.asMap().keySet().stream()
                      .anyMatch(key -> key.startsWith(FormatKey.FORMAT.key()))),
              output,
              positions,
              counter,
              console::say,
              listener,
              maxLines);
      var monitor = new LinkMonitor(settings, timeout, console::say);
      console.stop().awaitOnSignal();
      try (Inbound link = Inbound.open("receive", settings)) {
        new ReceiveLoop(receiver, monitor, view, console).poll(link, count.isEmpty());
      }
      boolean isComplete = count.isEmpty() || receiver.remainingLines() == 0;
      return isComplete && receiver.metrics.jumps == 0 ? 0 : Failure.FAILED;
    }
  }

  private @Nullable LiveView view() {
    if (!plot) {
      return null;
    }
    if (console.terminal().size().isEmpty()) {
      console.say("Standard output is no terminal, so --plot has no effect.");
      return null;
    }
    return new LiveView(console);
  }

  /** A file that has JSON lines already is resumed under any name. */
  private static void checkKind(Path file) {
    String extension = FileKinds.extensionOf(file);
    if (OTHER_KINDS.contains(extension) && file.toFile().length() == 0) {
      throw Failure.usage(
          "receive writes JSON lines, which a .%s file does not hold. Name a .jsonl file, and use convert on it. To get this kind from Kafka, use export."
              .formatted(extension));
    }
  }

  private Output output(OutputPositions positions, GapCounter counter, boolean plotting) {
    if (file != null) {
      checkKind(file);
      return OutputFile.open(file, positions, counter::countEarlier, console::say);
    }
    return quiet || plotting ? Output.NOWHERE : new StandardOutput(console.out());
  }
}
