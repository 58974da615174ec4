package io.rdmaconnect.cli.replay;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.cli.options.LinkOptions;
import io.rdmaconnect.cli.options.SecondsConverter;
import io.rdmaconnect.cli.recording.Cluster;
import io.rdmaconnect.cli.recording.KafkaOptions;
import io.rdmaconnect.cli.recording.Recording;
import io.rdmaconnect.cli.recording.WindowOptions;
import io.rdmaconnect.cli.send.Sender;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.Protocol;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plays a window of a recording into a peer. */
@Command(
    name = "replay",
    description = {
      "Plays a run, or a window of it, from Kafka into a peer, at the pace of its origin_ns.",
      "Streams are merged in time, and each record's key is its stream. On rc it speaks ring, as a sink does."
    },
    footer =
        "%nExample: rdma-connect replay --run fault-7 --from 14s --to 16s --connect 192.0.2.7:1338")
public final class ReplayCommand implements Callable<Integer> {
  @Mixin WindowOptions window = new WindowOptions();

  @Option(
      names = "--speed",
      paramLabel = "X",
      description = "Times the recorded pace. 0 is as fast as the peer takes them. Default: 1.")
  double speed = 1;

  @Option(
      names = "--repeat",
      paramLabel = "N",
      description = "Play the window N times. Default: 1.")
  long repeat = 1;

  @Mixin LinkOptions link = new LinkOptions();

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      converter = SecondsConverter.class,
      description = "Fail after this long with no peer or no progress. 0 is never. Default: 120.")
  Duration timeout = Duration.ofMinutes(2);

  @Mixin KafkaOptions kafka = new KafkaOptions();

  private final Console console;

  public ReplayCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    window.check();
    if (!Double.isFinite(speed) || speed < 0 || repeat < 1) {
      throw Failure.usage("--speed is 0 or more, such as 0.5, and --repeat is 1 or more.");
    }
    CommandConfig keys = link.keys();
    LinkSettings settings = keys.link(Direction.OUTBOUND, Protocol.RING);
    FormatSettings format = keys.format();
    long limit = link.count().orElse(Long.MAX_VALUE);
    if (!format.hasCodec()) {
      throw Failure.usage(
          "A replay sends samples, which the format bytes cannot hold. Name the peer's with --format.");
    }
    keys.warnOfUnusedKeys(Direction.OUTBOUND, console);
    console.stop().awaitOnSignal();
    try (Cluster cluster = kafka.connect(console);
        Recording recording = window.open(cluster)) {
      var encoder = new StreamEncoders(recording.tracks(), format);
      if (encoder.descriptions().size() > 1 && settings.protocol() == Protocol.SEND) {
        throw Failure.usage(
            "The send protocol has no keys to tell streams apart by. Choose one with --stream, or use --protocol ring.");
      }
      var playback = new Playback(recording, encoder, speed, repeat);
      try (Outbound out =
          Outbound.open("replay", settings, Outbound.Reconnect.RESEND, encoder.descriptions())) {
        boolean isWhole =
            new Sender(out, settings, playback, timeout, console).send(playback, limit);
        recording.sayWarnings();
        playback.lateness().ifPresent(console::say);
        return isWhole ? 0 : Failure.FAILED;
      }
    } catch (FormatException e) {
      throw Failure.of(e.getMessage(), e);
    }
  }
}
