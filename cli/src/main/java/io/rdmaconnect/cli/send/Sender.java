package io.rdmaconnect.cli.send;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.console.LinkWatch;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.RecordRefusedException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Offers a source's records to a link, and waits until the peer has them all. */
final class Sender {
  /** The longest wait before looking at the link, the timeout and the stop request again. */
  private static final Duration SLICE = Duration.ofMillis(50);

  private static final Duration PEER_POLL = Duration.ofMillis(5);
  private static final Duration GRACE_AFTER_STOP = Duration.ofSeconds(2);

  private final Outbound link;
  private final LinkSettings settings;
  private final @Nullable Pace pace;
  private final Console console;
  private final LinkWatch watch;
  private long lastLookNanos = System.nanoTime();

  Sender(
      Outbound link,
      LinkSettings settings,
      @Nullable Pace pace,
      Duration timeout,
      Console console) {
    this.link = link;
    this.settings = settings;
    this.pace = pace;
    this.console = console;
    this.watch = new LinkWatch(settings, timeout, console::say);
  }

  /** Sends up to {@code limit} records, and says whether the peer has all that it should. */
  boolean send(Source source, long limit) {
    try {
      while (link.offered() < limit && !isStopping() && advance(source)) {
        if (link.offered() == 0) {
          awaitPeer();
        }
        awaitTurn();
        offer(source);
      }
      awaitAcknowledged();
      return !isStopping();
    } finally {
      watch.count(link.acknowledged());
      console.say(tally());
    }
  }

  private boolean advance(Source source) {
    try {
      return source.advance();
    } catch (Failure badInput) {
      throw afterDelivery(badInput);
    }
  }

  private void offer(Source source) {
    try {
      OutboundRecord record = source.record();
      do {
        lookIfDue();
      } while (!isStopping() && !link.offer(record, SLICE));
    } catch (FormatException | RecordRefusedException e) {
      throw afterDelivery(Failure.of(source.position() + ": " + e.getMessage(), e));
    }
  }

  /** Delivers all that came before a bad record, so that its user knows where to go on from. */
  private Failure afterDelivery(Failure fault) {
    awaitAcknowledged();
    return fault;
  }

  /** Records that queued up before the link could send would leave as a burst. */
  private void awaitPeer() {
    while (!isStopping() && link.status().state() != LinkState.CONNECTED) {
      look();
      LockSupport.parkNanos(PEER_POLL.toNanos());
    }
    long start = System.nanoTime();
    while (!isStopping() && System.nanoTime() - start < settings.flow().startDelay().toNanos()) {
      LockSupport.parkNanos(PEER_POLL.toNanos());
    }
    look();
  }

  private void awaitTurn() {
    if (pace == null) {
      return;
    }
    for (long wait; !isStopping() && (wait = pace.take(System.nanoTime())) > 0; ) {
      LockSupport.parkNanos(Math.min(wait, SLICE.toNanos()));
      lookIfDue();
    }
  }

  private void awaitAcknowledged() {
    while (!isStopping() && !link.awaitAcknowledged(link.offered(), SLICE)) {
      look();
    }
    if (isStopping() && link.status().state() == LinkState.CONNECTED) {
      var _ = link.awaitAcknowledged(link.offered(), GRACE_AFTER_STOP);
    }
  }

  private void lookIfDue() {
    if (System.nanoTime() - lastLookNanos >= SLICE.toNanos()) {
      look();
    }
  }

  private void look() {
    lastLookNanos = System.nanoTime();
    LinkStatus status = link.status();
    long acknowledged = link.acknowledged();
    watch.observe(status, acknowledged);
    if (acknowledged == link.offered()
        && (acknowledged > 0 || status.state() == LinkState.CONNECTED)) {
      watch.excuse();
    }
    if (watch.hasTimedOut()) {
      throw watch.timedOut(
          status,
          "The peer is connected, but takes no records. See whether its connector is paused or its"
              + " Kafka is down, or raise --timeout.");
    }
    if (watch.takeReport()) {
      console.say("So far: " + acknowledged + " records" + watch.pace() + ".");
    }
  }

  private String tally() {
    long done = link.acknowledged();
    long owed = link.offered() - done;
    boolean acknowledges = settings.protocol() == Protocol.RING;
    String rest =
        owed > 0
            ? "; " + owed + (acknowledges ? " more are not acknowledged" : " more did not leave")
            : acknowledges && done > 0 ? ", all acknowledged" : "";
    return "Sent " + done + " records" + watch.pace() + rest + ".";
  }

  private boolean isStopping() {
    return console.stop().isRequested();
  }
}
