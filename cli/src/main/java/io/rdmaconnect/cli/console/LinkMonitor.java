package io.rdmaconnect.cli.console;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Monitors a link: says when it is listening, measures throughput and enforces the timeout. */
public final class LinkMonitor {
  private static final long FIRST_REPORT_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long REPORT_NANOS = Duration.ofSeconds(5).toNanos();

  private final LinkSettings settings;
  private final Duration timeout;
  private final Consumer<String> say;
  private boolean listening;
  private long done;
  private long firstDone;
  private long firstDoneNanos;
  private long lastDoneNanos;
  private long waitingSinceNanos = System.nanoTime();
  private long reported;
  private long nextReportNanos;

  /** The timeout is how long to go without progress, or zero for no limit. */
  public LinkMonitor(LinkSettings settings, Duration timeout, Consumer<String> say) {
    this.settings = settings;
    this.timeout = timeout;
    this.say = say;
  }

  /** Records the link's status and the number of finished records. Throws if the link failed. */
  public void observe(LinkStatus status, long done) {
    if (status.state() == LinkState.FAILED) {
      throw Failure.of(status.detail());
    }
    if (status.listening() && !listening) {
      say.accept("Listening on " + listenAddresses() + ".");
    }
    listening = status.listening();
    count(done);
  }

  /** Records how many records have been written or acknowledged so far. */
  public void count(long done) {
    if (done != this.done) {
      lastDoneNanos = System.nanoTime();
      waitingSinceNanos = lastDoneNanos;
      if (this.done == 0) {
        firstDone = done;
        firstDoneNanos = lastDoneNanos;
        nextReportNanos = lastDoneNanos + FIRST_REPORT_NANOS;
      }
      this.done = done;
    }
  }

  /** Call this while nothing is in flight, so that idle time does not count toward the timeout. */
  public void restartTimeout() {
    waitingSinceNanos = System.nanoTime();
  }

  public boolean hasTimedOut() {
    return !timeout.isZero() && System.nanoTime() - waitingSinceNanos > timeout.toNanos();
  }

  /** The failure after {@link #hasTimedOut}, with this cause and remedy if a peer is connected. */
  public Failure timedOut(LinkStatus status, String whenConnected) {
    String seconds = String.format(Locale.ROOT, "%.1f s", timeout.toMillis() / 1e3);
    if (status.state() == LinkState.CONNECTED) {
      return Failure.of("No progress for " + seconds + ". " + whenConnected);
    }
    return Failure.of(
        "No peer for %s. %s\nStart the peer with the same address, transport and protocol, or raise --timeout."
            .formatted(seconds, status.detail()));
  }

  /** Whether to print a progress line now. It is true at most once an interval, after progress. */
  public boolean claimProgressLine() {
    long now = System.nanoTime();
    if (done == reported || now - nextReportNanos < 0) {
      return false;
    }
    reported = done;
    nextReportNanos = now + REPORT_NANOS;
    return true;
  }

  /** Returns text like {@code " in 2.0 s (5000 a second)"}, or "" if the time was too short. */
  public String throughput() {
    double seconds = (lastDoneNanos - firstDoneNanos) / 1e9;
    return seconds < 0.1
        ? ""
        : String.format(
            Locale.ROOT, " in %.1f s (%.0f a second)", seconds, (done - firstDone) / seconds);
  }

  private String listenAddresses() {
    Address group = settings.addresses().multicastGroup();
    List<Address> addresses = group == null ? settings.addresses().listen() : List.of(group);
    return addresses.stream().map(Address::toString).collect(Collectors.joining(", "));
  }
}
