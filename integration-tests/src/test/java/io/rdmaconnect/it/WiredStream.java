package io.rdmaconnect.it;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.it.VillasPeer.Frame;
import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Guest;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Endless samples from {@code send} on one guest into the file of {@code receive} on another. The
 * ends have different keys, since equal ones hide a key that only one end obeys.
 */
final class WiredStream {
  static final Duration SENDER_TIMEOUT = Duration.ofSeconds(4);

  private static final int RATE_HZ = 50;
  private static final String GROUP = "239.77.0.9:1337";

  enum Kind {
    RING("rc", "ring"),
    RC("rc", "send"),
    UD("ud", "send"),
    MULTICAST("ud", "send");

    private final String transport;
    private final String protocol;

    Kind(String transport, String protocol) {
      this.transport = transport;
      this.protocol = protocol;
    }
  }

  final Kind kind;
  private final Guest from;
  private final Guest to;
  private final Path file;
  private final Command send;
  private final Command receive;
  private @Nullable Program sender;
  private @Nullable Program receiver;

  WiredStream(Lab lab, Kind kind, Guest from, Guest to, Path file) {
    this.kind = kind;
    this.from = from;
    this.to = to;
    this.file = file;
    String address = to.freeRdmaAddress();
    List<String> both = List.of("--transport", kind.transport, "--protocol", kind.protocol);
    boolean isGroup = kind == Kind.MULTICAST;
    send =
        lab.cli(from, "send", both, "--rate", RATE_HZ, "--timeout", 0)
            .named("send-" + kind)
            .with(
                isGroup
                    ? List.of("--multicast", GROUP, "--listen", from.freeRdmaAddress())
                    : List.of("--connect", address))
            .with("-X", "rdma.peer.timeout.ms=" + SENDER_TIMEOUT.toMillis())
            .with("-X", "rdma.qp.max.send.wrs=32", "-X", "rdma.qp.tos=104");
    receive =
        lab.cli(to, "receive", both, "--listen", address, "--output", file)
            .named("receive-" + kind)
            .with(isGroup ? List.of("--multicast", GROUP) : List.of())
            .with("-X", "rdma.qp.max.recv.wrs=200", "-X", "rdma.batch.size=16");
  }

  /** Starts both ends. The arguments are for the sender. */
  WiredStream start(Object... arguments) {
    startReceiver();
    sender = from.start(send.with(arguments));
    return this;
  }

  /** The receiver goes on with the file that an earlier one wrote. */
  void startReceiver() {
    receiver = to.start(receive);
  }

  Program sender() {
    return requireNonNull(sender);
  }

  Program receiver() {
    return requireNonNull(receiver);
  }

  int lines() {
    return TextFiles.lines(file).size();
  }

  void awaitLines(int count) {
    receiver()
        .awaitWhileAlive(
            "write " + count + " lines",
            () -> {
              assertThat(sender().isAlive()).as(() -> sender().tail()).isTrue();
              return lines() >= count;
            });
  }

  void awaitMoreLines(int count) {
    awaitLines(lines() + count);
  }

  /** Each end prints its summary as it stops. */
  void stop() {
    sender().stop();
    receiver().stop();
  }

  /** The file must hold all that the sender was told of, and each sample once, in order. */
  void assertExactlyOnce() {
    List<Frame> frames = frames();
    Samples.assertEach(frames, frames.size(), frame -> frame, Samples::generated);
    assertThat((long) frames.size()).isGreaterThanOrEqualTo(figure(sender(), "Sent (\\d+)"));
    System.out.printf("%s: %d samples, each once%n", kind, frames.size());
  }

  /** Some samples must be missing, the receiver must have counted them, and the rest be intact. */
  void assertLossIsReported() {
    TreeSet<Long> arrived = new TreeSet<>();
    for (Frame frame : frames()) {
      assertThat(frame).isEqualTo(Samples.generated((int) frame.sequence()));
      arrived.add(frame.sequence());
    }
    long missing = arrived.last() - arrived.first() + 1 - arrived.size();
    long reported = figure(receiver(), "Received .*\\((\\d+) missing\\)");
    System.out.printf(
        "%s: %d samples arrived, %d are missing, %d were reported%n",
        kind, arrived.size(), missing, reported);
    assertThat(missing).as("the samples missing on %s", kind).isPositive();
    assertThat(reported).as("the samples reported missing on %s", kind).isEqualTo(missing);
  }

  private List<Frame> frames() {
    return LabTest.jsonLines(file).stream().map(Frame::of).toList();
  }

  private static long figure(Program program, String regex) {
    Matcher summary = Pattern.compile(regex).matcher(program.errors());
    assertThat(summary.find()).as(() -> regex + " is in\n" + program.tail()).isTrue();
    return Long.parseLong(summary.group(1));
  }
}
