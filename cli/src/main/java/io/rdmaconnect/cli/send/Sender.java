package io.rdmaconnect.cli.send;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.console.LinkMonitor;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.RecordRefusedException;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.Transport;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Offers an input's records to a link, and waits until the peer has them all. */
public final class Sender {
  /** The longest wait before looking at the link, the timeout and the stop request again. */
  private static final Duration MAX_WAIT = Duration.ofMillis(50);

  /** Reading the clock and waking the link for each record would take longer than making it. */
  private static final int BURST_RECORDS = 1024;

  private static final Duration PEER_POLL = Duration.ofMillis(5);
  private static final Duration GRACE_AFTER_STOP = Duration.ofSeconds(2);

  private final Outbound link;
  private final LinkSettings settings;
  private final Schedule schedule;
  private final Console console;
  private final LinkMonitor monitor;
  private long lastCheckNanos = System.nanoTime();
  private boolean warnedOfRejections;
  private boolean isFinishing;

  public Sender(
      Outbound link, LinkSettings settings, Schedule schedule, Duration timeout, Console console) {
    this.link = link;
    this.settings = settings;
    this.schedule = schedule;
    this.console = console;
    this.monitor = new LinkMonitor(settings, timeout, console::say);
  }

  /** Sends up to {@code limit} records, and returns false after a stop or a rejection. */
  public boolean send(RecordInput records, long limit) {
    boolean inBursts = schedule.equals(Schedule.AT_ONCE) && !records.mayWait();
    try {
      while (link.offered() < limit && !isStopping() && advance(records)) {
        if (link.offered() == 0) {
          awaitPeer();
        }
        if (!inBursts) {
          throttle();
        }
        offer(records, inBursts);
      }
      awaitAcknowledged();
      finish();
      return !isStopping() && link.rejections().count() == 0;
    } finally {
      monitor.count(link.acknowledged());
      console.say(summary());
    }
  }

  private boolean advance(RecordInput records) {
    try {
      return records.advance();
    } catch (Failure badInput) {
      throw afterDelivery(badInput);
    }
  }

  private void offer(RecordInput records, boolean inBursts) {
    try {
      OutboundRecord record = records.record();
      if (inBursts && link.append(record)) {
        if (link.offered() % BURST_RECORDS == 0) {
          link.flush();
          checkLinkIfDue();
        }
        return;
      }
      do {
        checkLinkIfDue();
      } while (!isStopping() && !link.offer(record, MAX_WAIT));
    } catch (FormatException | RecordRefusedException e) {
      throw afterDelivery(Failure.of(records.position() + ": " + e.getMessage(), e));
    }
  }

  /** Delivers every record before the bad one, so that the user knows where to resume. */
  private Failure afterDelivery(Failure fault) {
    awaitAcknowledged();
    return fault;
  }

  /** Waits until the link can send. Records offered before that would leave as one burst. */
  private void awaitPeer() {
    while (!isStopping() && link.status().state() != LinkState.CONNECTED) {
      checkLink();
      LockSupport.parkNanos(PEER_POLL.toNanos());
    }
    long start = System.nanoTime();
    while (!isStopping() && System.nanoTime() - start < settings.flow().startDelay().toNanos()) {
      LockSupport.parkNanos(PEER_POLL.toNanos());
    }
    checkLink();
  }

  private void throttle() {
    for (long wait; !isStopping() && (wait = schedule.tryAcquire(System.nanoTime())) > 0; ) {
      LockSupport.parkNanos(Math.min(wait, MAX_WAIT.toNanos()));
      checkLinkIfDue();
    }
  }

  private void awaitAcknowledged() {
    while (!isStopping() && !link.awaitAcknowledged(link.offered(), MAX_WAIT)) {
      checkLink();
    }
    if (isStopping() && link.status().state() == LinkState.CONNECTED) {
      var _ = link.awaitAcknowledged(link.offered(), GRACE_AFTER_STOP);
    }
  }

  /** Gives the peer the closing count, by which a source knows that the run is complete. */
  private void finish() {
    isFinishing = true;
    monitor.restartTimeout();
    while (!isStopping() && !link.finish(MAX_WAIT)) {
      checkLink();
    }
    if (isStopping() && link.status().state() == LinkState.CONNECTED) {
      var _ = link.finish(GRACE_AFTER_STOP);
    }
  }

  private void checkLinkIfDue() {
    if (System.nanoTime() - lastCheckNanos >= MAX_WAIT.toNanos()) {
      checkLink();
    }
  }

  private void checkLink() {
    lastCheckNanos = System.nanoTime();
    LinkStatus status = link.status();
    long acknowledged = link.acknowledged();
    monitor.observe(status, acknowledged);
    if (!isFinishing
        && acknowledged == link.offered()
        && (acknowledged > 0 || status.state() == LinkState.CONNECTED)) {
      monitor.restartTimeout();
    }
    if (monitor.hasTimedOut()) {
      throw monitor.timedOut(status, whyConnectedPeerTakesNothing());
    }
    Rejections rejections = link.rejections();
    if (rejections.count() > 0 && !warnedOfRejections) {
      warnedOfRejections = true;
      console.say("The peer is rejecting records, and says: " + rejections.reason());
    }
    if (monitor.claimProgressLine()) {
      console.say("So far: " + acknowledged + " records" + monitor.throughput() + ".");
    }
  }

  /** A UDP link counts as connected during each of its tries. */
  private String whyConnectedPeerTakesNothing() {
    return settings.transport() == Transport.UDP
        ? "Most likely nobody is listening there. Start the receiver, or raise --timeout."
        : "The peer is connected, but takes no records. See whether its connector is paused or its"
            + " Kafka is down, or raise --timeout.";
  }

  private String summary() {
    long done = link.acknowledged();
    long unacknowledged = link.offered() - done;
    Rejections rejections = link.rejections();
    boolean acknowledges = settings.protocol() == Protocol.RING;
    String rest =
        unacknowledged > 0
            ? "; "
                + unacknowledged
                + (acknowledges ? " more are not acknowledged" : " more did not leave")
            : acknowledges && done > 0 && rejections.count() == 0 ? ", all acknowledged" : "";
    String rejected =
        rejections.count() == 0
            ? ""
            : " The peer rejected %d of them, and says: %s"
                .formatted(rejections.count(), rejections.reason());
    return "Sent " + done + " records" + monitor.throughput() + rest + "." + rejected;
  }

  private boolean isStopping() {
    return console.stop().isRequested();
  }
}
