package io.rdmaconnect.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.cli.console.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One of Kafka's programs, in a JVM of its own that cannot outlive this one. */
final class Child implements AutoCloseable {
  static final Duration STOP_DEADLINE = Duration.ofSeconds(60);

  private static final int TAIL_BYTES = 64 << 10;
  private static final int MOST_CAUSE_CHARS = 600;
  private static final Pattern CAUSE =
      Pattern.compile(
          "(?m)^(?:Caused by: |Exception in thread \\S+ |Terminating due to )?([\\w.$]+(?:Exception|Error): .*)|^((?:Error|Unrecognized).*)");

  private final String name;
  private final ProcessBuilder builder;
  private final Path output;
  private @Nullable Process process;
  private long startedNanos;

  Child(String name, StockKafka kafka, DataFolder data, List<String> mainAndArguments) {
    this.name = name;
    output = data.inLogs(name + ".out");
    List<String> options = new ArrayList<>(List.of("-Xmx1g", "-XX:+ExitOnOutOfMemoryError"));
    options.add("-Drdma.up.log=logs/" + name + ".log");
    options.addAll(
        Pattern.compile("\\S+")
            .matcher(System.getenv().getOrDefault("KAFKA_OPTS", ""))
            .results()
            .map(MatchResult::group)
            .toList());
    List<String> words = kafka.java(Path.of(System.getProperty("java.home")), options);
    words.add(Tether.class.getName());
    words.addAll(mainAndArguments);
    builder = new ProcessBuilder(words).directory(data.path().toFile());
    builder.redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().putAll(kafka.environment());
  }

  void start() {
    try {
      if (Files.exists(output)) {
        Files.move(
            output, output.resolveSibling(name + ".out.1"), StandardCopyOption.REPLACE_EXISTING);
      }
      process = builder.start();
      startedNanos = System.nanoTime();
    } catch (IOException e) {
      throw Failure.cannot("start the " + name, e);
    }
  }

  /** Whether it was started and not stopped. It may have ended by itself. */
  boolean isStarted() {
    return process != null;
  }

  boolean hasEnded() {
    return process != null && !process.isAlive();
  }

  boolean hasSucceeded() {
    return process != null && !process.isAlive() && process.exitValue() == 0;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - startedNanos);
  }

  /** Says how it ended, with the last cause that it printed. */
  String describeEnd() {
    int status = Objects.requireNonNull(process).exitValue();
    String cause =
        status == 128 + 9
            ? " It was killed, perhaps by the kernel for lack of memory."
            : lastCause();
    return "The %s ended with status %d.%s See %s (which a restart renames to %s.out.1) and %s.log beside it."
        .formatted(name, status, cause, output, name, name);
  }

  private String lastCause() {
    try (var in = Files.newInputStream(output)) {
      in.skipNBytes(Math.max(0, Files.size(output) - TAIL_BYTES));
      return CAUSE
          .matcher(new String(in.readNBytes(TAIL_BYTES), UTF_8))
          .results()
          .map(found -> Objects.requireNonNullElse(found.group(1), found.group()))
          .reduce((_, later) -> later)
          .map(
              line ->
                  " It said: "
                      + line.substring(0, Math.min(line.length(), MOST_CAUSE_CHARS))
                          .replaceFirst("\\.?$", "."))
          .orElse("");
    } catch (IOException e) {
      return " " + Failure.cannot("read " + output, e).getMessage();
    }
  }

  /** Ends it at once. It can be started again. */
  void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
      process = null;
    }
  }

  /** Asks it to shut down, and kills it if that takes too long. It can be started again. */
  @Override
  public void close() {
    Process running = process;
    if (running == null) {
      return;
    }
    process = null;
    // Process.destroy would also close the pipe, which ends the child with no shutdown.
    running.toHandle().destroy();
    running.onExit().completeOnTimeout(running, STOP_DEADLINE.toSeconds(), TimeUnit.SECONDS).join();
    running.destroyForcibly().onExit().join();
  }
}
