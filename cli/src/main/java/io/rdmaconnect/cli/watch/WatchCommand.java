package io.rdmaconnect.cli.watch;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.plot.LiveView;
import io.rdmaconnect.cli.plot.ReceiverStatus;
import io.rdmaconnect.cli.recording.Cluster;
import io.rdmaconnect.cli.recording.KafkaOptions;
import io.rdmaconnect.cli.recording.LiveReader;
import io.rdmaconnect.cli.recording.StoredSample;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Draws a topic's new samples in the terminal. */
@Command(
    name = "watch",
    description = "Draws the signals, rate and gaps of a topic in the terminal, from now on.",
    footer = "%nExample: rdma-connect watch --topic lab.grid")
public final class WatchCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final long LINE_NANOS = Duration.ofSeconds(1).toNanos();

  @Option(
      names = "--topic",
      required = true,
      paramLabel = "TOPIC",
      description = "The topic to watch.")
  String topic = "";

  @Option(
      names = "--stream",
      paramLabel = "NAME",
      description = "Only this stream. Default: the first that has a sample.")
  @Nullable String stream;

  @Mixin KafkaOptions kafka = new KafkaOptions();

  private final Console console;
  private final Set<Object> lately = Collections.newSetFromMap(new IdentityHashMap<>());
  private int senders;
  private long samples;
  private long gaps;
  private long missing;

  public WatchCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    boolean draws = console.terminal().size().isPresent();
    try (Cluster cluster = kafka.connect(console);
        var reader = new LiveReader(cluster, topic, name -> stream == null || stream.equals(name));
        var view = new LiveView(console)) {
      console.stop().awaitOnSignal();
      console.say(
          "Watching "
              + topic
              + "."
              + (draws
                  ? ""
                  : " Standard output is no terminal, so it gets a line of counts each second."));
      for (long lineNanos = System.nanoTime(); !console.stop().isRequested(); ) {
        reader.poll(
            POLL, (sender, stored, missingBefore) -> take(sender, stored, missingBefore, view));
        if (System.nanoTime() - lineNanos >= LINE_NANOS) {
          lineNanos = System.nanoTime();
          senders = lately.size();
          lately.clear();
          console.print(draws ? "" : summary() + "\n");
        }
        if (draws && view.isDue()) {
          view.draw(
              new ReceiverStatus(
                  senders,
                  samples,
                  gaps,
                  missing,
                  0,
                  senders == 0 ? "No samples come to " + topic + "." : ""));
        }
      }
    }
    console.say("Saw " + summary());
    return 0;
  }

  private void take(Object sender, StoredSample stored, long missingBefore, LiveView view) {
    lately.add(sender);
    samples++;
    gaps += missingBefore > 0 ? 1 : 0;
    missing += Math.min(missingBefore, Long.MAX_VALUE - missing);
    view.add(sender, stored.signals(), stored.sample(), missingBefore);
  }

  private String summary() {
    return samples + " samples, " + gaps + " gaps (" + missing + " missing).";
  }
}
