package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.RdmaMachine;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * {@code rdma-connect send} into {@code rdma-connect receive}, on a verbs ring. Both are frozen
 * between trials, so that their code stays compiled and the peer has the processors to itself.
 */
final class CommandRing implements AutoCloseable {
  private static final Pattern PROGRESS = Pattern.compile("So far: (\\d+) records in ([\\d.]+) s");

  /** The commands report every five seconds. */
  private static final int WARM_UP_REPORTS = 5;

  private final Program receiver;
  private final Program sender;

  CommandRing(Rig rig) {
    RdmaMachine machine = rig.lab.rdma();
    String address = machine.freeRdmaAddress();
    List<String> options =
        List.of(
            "--protocol",
            "ring",
            "--timeout",
            "0",
            "-X",
            "rdma.peer.timeout.ms=600000",
            "-X",
            "rdma.handshake.timeout.ms=60000");
    receiver =
        machine.start(
            rig.commandOnVerbs(1, "receive").with("--listen", address, "--quiet", options));
    sender = machine.start(rig.commandOnVerbs(0, "send").with("--connect", address, options));
    var _ = awaitReports(WARM_UP_REPORTS);
    signal("STOP");
  }

  /** The rate between the receiver's next two reports. */
  Terms trial() {
    int earlier = reports().size();
    signal("CONT");
    List<MatchResult> reports = awaitReports(earlier + 2);
    signal("STOP");
    MatchResult from = reports.get(earlier);
    MatchResult to = reports.get(earlier + 1);
    return Terms.NONE.with(
        "rate", (figure(to, 1) - figure(from, 1)) / (figure(to, 2) - figure(from, 2)));
  }

  /** Fails if the receiver has seen a gap, a repeat or a frame that it could not read. */
  void requireNoFault() {
    String last = receiver.errors().lines().filter(PROGRESS.asPredicate()).toList().getLast();
    if (last.substring(last.lastIndexOf(':')).matches(".*[1-9].*")) {
      throw new IllegalStateException("The receiver reports a fault. " + last);
    }
  }

  private List<MatchResult> awaitReports(int count) {
    receiver.awaitWhileAlive("report its progress", () -> reports().size() >= count);
    return reports();
  }

  private List<MatchResult> reports() {
    return PROGRESS.matcher(receiver.errors()).results().toList();
  }

  private static double figure(MatchResult report, int group) {
    return Double.parseDouble(report.group(group));
  }

  private void signal(String name) {
    sender.signal(name);
    receiver.signal(name);
  }

  @Override
  public void close() {
    sender.close();
    receiver.close();
  }
}
