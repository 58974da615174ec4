package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The end of the self-test that listens for every case at once, and checks what comes. */
final class SelfTestReceiver implements AutoCloseable {
  /** How long the last records may take once the sender has asked for the verdicts. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private static final Duration PAUSE = Duration.ofMillis(2);

  private record Part(Inbound link, SelfTestCheck check) {}

  private final List<Part> parts = new ArrayList<>();
  private final Outbound verdicts;
  private final Duration timeout;

  SelfTestReceiver(Address.Network address, Map<String, String> keys, Duration timeout) {
    this.timeout = timeout;
    // Parse all first, so that a bad key leaves no link open.
    List<LinkSettings> settings =
        Stream.of(SelfTestCase.values())
            .map(each -> each.settings(Direction.INBOUND, address, address.host(), keys))
            .toList();
    verdicts =
        Outbound.open(
            "self-test-verdicts",
            SelfTestVerdicts.settings(Direction.OUTBOUND, address),
            Outbound.Reconnect.RESEND);
    for (SelfTestCase each : SelfTestCase.values()) {
      parts.add(
          new Part(
              Inbound.open("self-test " + each.title, settings.get(each.index)),
              new SelfTestCheck(each)));
    }
  }

  /** Waits until each link has tried to listen. Returns why no test can run, if none can. */
  Optional<String> awaitListening() {
    parts.forEach(part -> FirstAttempt.await(part.link::status, LinkStatus::listening, timeout));
    LinkStatus status = FirstAttempt.await(verdicts::status, LinkStatus::listening, timeout);
    return status.listening() ? Optional.empty() : Optional.of(status.detail());
  }

  /** Checks records until the sender asks for the verdicts or {@code givesUp}, and returns them. */
  List<Finding> serve(BooleanSupplier givesUp) {
    while (verdicts.status().connections() == 0 && !givesUp.getAsBoolean()) {
      poll();
    }
    long askedNanos = System.nanoTime();
    while (!parts.stream().allMatch(part -> part.check.isOver())
        && System.nanoTime() - askedNanos < GRACE.toNanos()) {
      if (poll() > 0) {
        askedNanos = System.nanoTime();
      }
    }
    List<Finding> findings =
        parts.stream().map(part -> part.check.verdict(part.link.status().detail())).toList();
    if (verdicts.status().connections() > 0) {
      // The sender says so itself if they do not reach it.
      findings.forEach(
          each ->
              verdicts.offer(new OutboundRecord().value(SelfTestVerdicts.encode(each)), timeout));
      var _ = verdicts.awaitAcknowledged(findings.size(), timeout);
    }
    return findings;
  }

  private int poll() {
    int events = 0;
    for (Part part : parts) {
      if (part.link.status().state() != LinkState.FAILED && !part.check.hasFailed()) {
        events += part.link.poll(part.check, 64, Duration.ZERO);
      }
    }
    if (events == 0) {
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return events;
  }

  @Override
  public void close() {
    verdicts.close();
    parts.forEach(part -> part.link.close());
  }
}
