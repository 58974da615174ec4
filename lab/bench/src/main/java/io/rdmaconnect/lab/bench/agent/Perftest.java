package io.rdmaconnect.lab.bench.agent;

import io.rdmaconnect.transport.Address;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** One end of a perftest program: the client if the job has {@code to}, and else the server. */
final class Perftest {
  private static final Set<String> PROGRAMS = Set.of("ib_send_bw", "ib_write_bw", "ib_send_lat");
  private static final Set<String> NUMERIC_OPTIONS =
      Set.of(
          "size",
          "tx-depth",
          "rx-depth",
          "post_list",
          "recv_post_list",
          "cq-mod",
          "inline_size",
          "duration",
          "margin",
          "iters");

  /** The column of a result line that holds Mpps, or for a latency the median in microseconds. */
  private static final int FIGURE_COLUMN = 4;

  /** The server prints that it waits just before it listens. */
  private static final long LISTEN_NANOS = 200_000_000;

  private Perftest() {}

  static Terms run(Job job) {
    List<String> command = command(job.terms);
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      Thread.ofPlatform().name("perftest-watch").start(() -> endWhenStopped(job, process));
      List<String> lines = follow(job, process);
      // One write: standard error can be a file that is slow to reach.
      System.err.println(String.join(" ", command) + "\n" + String.join("\n", lines));
      for (String line : lines) {
        String[] columns = line.strip().split("\\s+", -1);
        if (columns.length > FIGURE_COLUMN && columns[0].equals(job.terms.text("size"))) {
          return Terms.NONE.with("figure", columns[FIGURE_COLUMN]);
        }
      }
      throw new IllegalStateException(command + " gave no result:\n" + String.join("\n", lines));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot run " + command + ": " + e.getMessage() + ". Check that perftest is installed.",
          e);
    }
  }

  /** Only known programs, numbers and an address, since a job can come from another host. */
  private static List<String> command(Terms terms) {
    if (!PROGRAMS.contains(terms.text("program"))) {
      throw new IllegalArgumentException(terms.text("program") + " is not one of " + PROGRAMS);
    }
    List<String> command =
        new ArrayList<>(List.of("stdbuf", "-oL", terms.text("program"), "--rdma_cm", "--CPU-freq"));
    command.add("--connection=" + (terms.has("datagrams") ? "UD" : "RC"));
    for (String option : terms.values().keySet()) {
      if (NUMERIC_OPTIONS.contains(option)) {
        command.add("--" + option + "=" + terms.number(option));
      }
    }
    Address.Network address = Address.Network.parse(terms.text(terms.has("to") ? "to" : "at"));
    command.add("--port=" + address.port());
    if (terms.has("to")) {
      command.add(InetAddress.ofLiteral(address.host()).getHostAddress());
    }
    return command;
  }

  private static List<String> follow(Job job, Process process) throws IOException {
    if (job.terms.has("to")) {
      job.ready();
    }
    List<String> lines = new ArrayList<>();
    try (BufferedReader output = process.inputReader()) {
      for (String line; (line = output.readLine()) != null; ) {
        lines.add(line);
        if (line.contains("Waiting for client to connect")) {
          LockSupport.parkNanos(LISTEN_NANOS);
          job.ready();
        }
      }
    }
    return lines;
  }

  private static void endWhenStopped(Job job, Process process) {
    while (process.isAlive() && !job.isStopped()) {
      LockSupport.parkNanos(LISTEN_NANOS);
    }
    // Destroying closes its output too, of which an ended process may have some unread.
    if (job.isStopped()) {
      process.destroyForcibly();
    }
  }
}
