package io.rdmaconnect.it;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.Lazy;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Drives {@code villas_peer.c}, and knows what it sends. */
final class VillasPeer {
  private static final int VALUES = 10;
  private static final Lazy<Path> PROGRAM = new Lazy<>(VillasPeer::compile);

  private VillasPeer() {}

  record Frame(long sequence, long originNanos, List<Double> values) {
    /** From a record's value. */
    static Frame of(JsonNode sample) {
      return new Frame(
          sample.required("sequence").longValue(),
          sample.required("origin_ns").longValue(),
          sample.required("values").valueStream().map(JsonNode::doubleValue).toList());
    }

    /** From a line that the receiver printed. */
    static Frame parse(String line) {
      String[] words = line.split(" ", -1);
      return new Frame(
          Long.parseLong(words[0]),
          Long.parseLong(words[1]) * 1_000_000_000 + Long.parseLong(words[2]),
          Arrays.stream(words).skip(3).map(Double::valueOf).toList());
    }

    /** Which of the sender's connections it came on. */
    int connection() {
      return values.getFirst().intValue();
    }
  }

  static Command sender(String transport, String address, long count, int rateHz, int connections) {
    return command("send", transport, address).with(count, rateHz, connections);
  }

  /** A sender that goes on from this sequence, on a new queue pair. */
  static Command returningSender(String transport, String address, long first, long count) {
    return sender(transport, address, count, 1000, 1).with(first);
  }

  static Command receiver(String transport, String address, int count) {
    return command("receive", transport, address).with(count);
  }

  /** A receiver on RC that neither reads nor posts receives for a time, after so many frames. */
  static Command stallingReceiver(String address, int count, int after, Duration stall) {
    return receiver("rc", address, count).with("stall=" + after + "," + stall.toMillis());
  }

  /** A receiver on RC that frees its memory after its frames, and leaves its queue pair up. */
  static Command dyingReceiver(String address, int count) {
    return receiver("rc", address, count).with("deregister");
  }

  /** Dials, then prints each frame and sends it back, until the connection ends. */
  static Command loopingNode(String address) {
    return receiver("rc", address, Integer.MAX_VALUE).with("dial", "loop");
  }

  /** What a sender sends on one connection. */
  static List<Frame> frames(int connection, long count) {
    return LongStream.range(0, count).mapToObj(sequence -> frame(connection, sequence)).toList();
  }

  static Frame frame(int connection, long sequence) {
    return new Frame(
        sequence,
        (1_700_000_000 + sequence) * 1_000_000_000 + sequence % 1000 * 1_000_003 % 1_000_000_000,
        IntStream.range(0, VALUES)
            .mapToObj(i -> i == 0 ? connection : (sequence + 1.0) / (i % 2 == 1 ? -(i + 2) : i + 2))
            .toList());
  }

  private static Command command(String role, String transport, String address) {
    return Command.of(
        "villas-" + role, PROGRAM.get(), role, transport, List.of(address.split(":")));
  }

  private static Path compile() {
    Path source = Workspace.checkout().resolve("integration-tests/src/test/c/villas_peer.c");
    return Link.VERBS.lab().compileC("villas_peer", source, "-lrdmacm", "-libverbs");
  }
}
