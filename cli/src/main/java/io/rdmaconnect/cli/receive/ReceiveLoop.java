package io.rdmaconnect.cli.receive;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.LinkWatch;
import io.rdmaconnect.cli.plot.LiveView;
import io.rdmaconnect.cli.plot.Readings;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Polls a link until there are lines enough, the time is up or a stop is requested. */
final class ReceiveLoop {
  private static final Duration SLICE = Duration.ofMillis(50);

  /** One commit serves a whole poll, so the slower the disk, the more each one covers. */
  private static final int MAX_EVENTS_PER_COMMIT = 16_384;

  private final Receiver receiver;
  private final Notices notices;
  private final LinkWatch watch;
  private final @Nullable LiveView view;
  private final Console console;

  ReceiveLoop(
      Receiver receiver,
      Notices notices,
      LinkWatch watch,
      @Nullable LiveView view,
      Console console) {
    this.receiver = receiver;
    this.notices = notices;
    this.watch = watch;
    this.view = view;
    this.console = console;
  }

  /**
   * Runs to the end, and reports the tally however that comes.
   *
   * @param silenceIsTheEnd whether a timeout after some lines is an end, and no failure
   */
  void run(Inbound link, boolean silenceIsTheEnd) {
    Tally tally = receiver.tally();
    try (LiveView _ = view) {
      while (receiver.room() > 0 && !console.stop().isRequested()) {
        int events = link.poll(receiver, MAX_EVENTS_PER_COMMIT, SLICE);
        receiver.commit();
        LinkStatus status = link.status();
        // A link that has failed may still have records in its buffer.
        if (events == 0 || status.state() != LinkState.FAILED) {
          watch.observe(status, tally.lines);
        }
        if (!watch.hasTimedOut()) {
          show(status, tally);
        } else if (silenceIsTheEnd && tally.lines > 0) {
          return;
        } else {
          throw watch.timedOut(status, whyNoLines(tally));
        }
      }
    } finally {
      watch.count(tally.lines);
      if (view != null && !notices.latest().isEmpty()) {
        console.say(notices.latest());
      }
      console.say("Received " + summary(tally));
    }
  }

  private void show(LinkStatus status, Tally tally) {
    if (view == null) {
      if (watch.takeReport()) {
        console.say("So far: " + summary(tally));
      }
    } else if (view.isDue()) {
      view.draw(
          new Readings(
              status.state() == LinkState.CONNECTED ? status.peers() : 0,
              tally.lines,
              tally.gaps,
              tally.missing,
              tally.rejected,
              status.state() == LinkState.CONNECTED ? notices.latest() : status.detail()));
    }
  }

  private String summary(Tally tally) {
    return tally.lines + " records" + watch.pace() + ": " + tally.faults() + ".";
  }

  private static String whyNoLines(Tally tally) {
    return tally.rejected > 0
        ? "The peer's frames are rejected. Make --format and --signals match the peer's."
        : "The peer is connected, but sends nothing new. See whether its connector is paused or its"
            + " topic is empty, or raise --timeout.";
  }
}
