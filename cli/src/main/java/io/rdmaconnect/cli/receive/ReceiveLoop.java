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
record ReceiveLoop(
    Receiver receiver, LinkMonitor monitor, @Nullable LiveView view, Console console) {
  private static final Duration MAX_WAIT = Duration.ofMillis(50);

  /** Each poll ends in one commit, so a slow disk leads to larger batches, up to this limit. */
  private static final int MAX_EVENTS_PER_COMMIT = 16_384;

  /** Polls until the end, and prints the summary even after a failure. */
  void poll(Inbound link, boolean silenceIsTheEnd) {
    ReceiveMetrics metrics = receiver.metrics;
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
      if (view != null && !receiver.latestWarning().isEmpty()) {
        console.say(receiver.latestWarning());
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
              status.state() == LinkState.CONNECTED ? receiver.latestWarning() : status.detail()));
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
