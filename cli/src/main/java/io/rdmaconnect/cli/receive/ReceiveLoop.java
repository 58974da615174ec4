package io.rdmaconnect.cli.receive;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.LinkMonitor;
import io.rdmaconnect.cli.plot.LiveView;
import io.rdmaconnect.cli.plot.ReceiverStatus;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Polls a link until --count is reached, the timeout expires or a stop is requested. */
final class ReceiveLoop {
  private static final Duration MAX_WAIT = Duration.ofMillis(50);

  /** Each poll ends in one commit, so a slow disk leads to larger batches, up to this limit. */
  private static final int MAX_EVENTS_PER_COMMIT = 16_384;

  private final Receiver receiver;
  private final RateLimitedLog log;
  private final LinkMonitor monitor;
  private final @Nullable LiveView view;
  private final Console console;

  ReceiveLoop(
      Receiver receiver,
      RateLimitedLog log,
      LinkMonitor monitor,
      @Nullable LiveView view,
      Console console) {
    this.receiver = receiver;
    this.log = log;
    this.monitor = monitor;
    this.view = view;
    this.console = console;
  }

  /**
   * Polls until the end, and prints the summary even after a failure.
   *
   * @param silenceIsTheEnd whether a timeout after the first line is a normal end
   */
  void poll(Inbound link, boolean silenceIsTheEnd) {
    ReceiveMetrics metrics = receiver.metrics();
    try (LiveView _ = view) {
      while (receiver.remainingLines() > 0 && !console.stop().isRequested()) {
        int events = link.poll(receiver, MAX_EVENTS_PER_COMMIT, MAX_WAIT);
        receiver.commit();
        LinkStatus status = link.status();
        // A link that has failed may still have records in its buffer.
        if (events == 0 || status.state() != LinkState.FAILED) {
          monitor.observe(status, metrics.lines);
        }
        if (!monitor.hasTimedOut()) {
          show(status, metrics);
        } else if (silenceIsTheEnd && metrics.lines > 0) {
          return;
        } else {
          throw monitor.timedOut(status, whyNoLines(metrics));
        }
      }
    } finally {
      monitor.count(metrics.lines);
      if (view != null && !log.latest().isEmpty()) {
        console.say(log.latest());
      }
      console.say("Received " + summary(metrics));
    }
  }

  private void show(LinkStatus status, ReceiveMetrics metrics) {
    if (view == null) {
      if (monitor.claimProgressLine()) {
        console.say("So far: " + summary(metrics));
      }
    } else if (view.isDue()) {
      view.draw(
          new ReceiverStatus(
              status.state() == LinkState.CONNECTED ? status.peers() : 0,
              metrics.lines,
              metrics.gaps,
              metrics.missing,
              metrics.rejected,
              status.state() == LinkState.CONNECTED ? log.latest() : status.detail()));
    }
  }

  private String summary(ReceiveMetrics metrics) {
    return metrics.lines + " records" + monitor.throughput() + ": " + metrics.faults() + ".";
  }

  private static String whyNoLines(ReceiveMetrics metrics) {
    return metrics.rejected > 0
        ? "The peer's frames are rejected. Make --format and --signals match the peer's."
        : "The peer is connected, but sends nothing new. See whether its connector is paused or its"
            + " topic is empty, or raise --timeout.";
  }
}
