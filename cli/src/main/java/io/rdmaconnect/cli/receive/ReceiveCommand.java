package io.rdmaconnect.cli.receive;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.console.LinkMonitor;
import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.cli.options.LinkOptions;
import io.rdmaconnect.cli.options.SecondsConverter;
import io.rdmaconnect.cli.plot.LiveView;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;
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
    LiveView view = view(format);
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
      Receiver.SampleListener listener = view == null ? (_, _, _) -> {} : view::add;
      var receiver =
          new Receiver(
              settings.protocol(),
              format,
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

  private @Nullable LiveView view(FormatSettings format) {
    if (!plot) {
      return null;
    }
    if (console.terminal().size().isEmpty()) {
      console.say("Standard output is no terminal, so --plot has no effect.");
      return null;
    }
    return new LiveView(format.signals(), console);
  }

  private Output output(OutputPositions positions, GapCounter counter, boolean plotting) {
    if (file != null) {
      return OutputFile.open(file, positions, counter::countEarlier, console::say);
    }
    return quiet || plotting ? Output.NOWHERE : new StandardOutput(console.out());
  }
}
