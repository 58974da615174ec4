package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.RecordRefusedException;
import java.net.DatagramSocket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The end of the self-test that sends each case's records, and then fetches the verdicts. */
record SelfTestSender(Address.Network receiver, Map<String, String> keys, Duration timeout) {
  /** Returns a finding for each case, or one that says why the receiver gave none. */
  List<Finding> run() {
    // They stay open to the end, since a table's reader needs time to see the last values.
    List<Outbound> links = new ArrayList<>();
    try {
      List<String> faults = new ArrayList<>();
      String own = ownAddress();
      for (SelfTestCase each : SelfTestCase.values()) {
        links.add(
            Outbound.open(
                "self-test " + each.title,
                each.settings(Direction.OUTBOUND, receiver, own, keys),
                Outbound.Reconnect.RESEND));
        faults.add(send(each, links.getLast()));
      }
      return fetchVerdicts(faults);
    } finally {
      links.forEach(Outbound::close);
    }
  }

  /** Returns what went wrong on this side, or nothing. */
  private String send(SelfTestCase tested, Outbound link) {
    LinkStatus status = FirstAttempt.await(link::status, each -> each.connections() > 0, timeout);
    if (status.connections() == 0) {
      return status.faults() == 0 && status.state() != LinkState.FAILED
          ? "Nothing answered in time. Check the address, or raise --timeout."
          : status.detail();
    }
    try {
      for (int i = 0; i < tested.records; i++) {
        var record = new OutboundRecord().value(tested.record(i));
        if (tested == SelfTestCase.TABLE) {
          record.key(ByteBuffer.allocate(Integer.BYTES).putInt(i).array());
        }
        if (!link.offer(record, timeout)) {
          return stalled(link);
        }
      }
      for (long done = -1;
          !link.awaitAcknowledged(tested.records, timeout);
          done = link.acknowledged()) {
        if (link.acknowledged() == done) {
          return stalled(link);
        }
      }
      return link.status().faults() == 0
          ? ""
          : "The link broke %s times on the way.".formatted(link.status().faults());
    } catch (LinkException | RecordRefusedException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static String stalled(Outbound link) {
    return "It stalled after " + link.acknowledged() + " records. " + link.status().detail();
  }

  private List<Finding> fetchVerdicts(List<String> faults) {
    List<byte[]> frames = new ArrayList<>();
    var collector =
        new InboundHandler() {
          @Override
          public void onConnect(InboundStream stream) {}

          @Override
          public void onRecord(InboundStream stream, InboundRecord record) {
            frames.add(Objects.requireNonNull(record.value()));
          }
        };
    List<Finding> findings = new ArrayList<>();
    try (Inbound link =
        Inbound.open(
            "self-test-verdicts", SelfTestVerdicts.settings(Direction.INBOUND, receiver))) {
      boolean connected =
          FirstAttempt.await(link::status, each -> each.connections() > 0, timeout).connections()
              > 0;
      long start = System.nanoTime();
      while (connected
          && frames.size() < faults.size()
          && System.nanoTime() - start < 2 * timeout.toNanos()) {
        var _ = link.poll(collector, faults.size() - frames.size(), Duration.ofMillis(100));
      }
      if (frames.size() < faults.size()) {
        return List.of(
            Finding.problem(
                "self-test",
                "No verdict came from %s. Start `rdma-connect doctor --self-test --listen %s` there first. %s"
                    .formatted(receiver.host(), receiver, link.status().detail())));
      }
    }
    for (SelfTestCase each : SelfTestCase.values()) {
      Finding verdict = SelfTestVerdicts.decode(each, frames.get(each.index));
      String fault = faults.get(each.index);
      Finding.Level level =
          verdict.level() == Finding.Level.OK ? Finding.Level.WARNING : verdict.level();
      findings.add(
          fault.isEmpty()
              ? verdict
              : new Finding(level, each.title, verdict.text() + "\nThe sender says: " + fault));
    }
    return findings;
  }

  /** The address that the routing table gives toward the receiver. Connecting sends nothing. */
  private String ownAddress() {
    try (var socket = new DatagramSocket()) {
      socket.connect(receiver.resolveRemote());
      return socket.getLocalAddress().getHostAddress();
    } catch (SocketException e) {
      throw Failure.of(
          "There is no route to "
              + receiver.host()
              + ": "
              + e.getMessage()
              + ". Check the address.",
          e);
    }
  }
}
