package io.rdmaconnect.lab.machine;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionTimeoutException;

/** A process on the host or in the guest. Its output goes to files, and closing it kills it. */
public final class Program implements AutoCloseable {
  /** The exit status after SIGKILL. */
  public static final int KILLED = 128 + 9;

  private static final int TAIL_LINES = 30;
  private static final Duration RELAY_INTERVAL = Duration.ofMillis(20);

  record Files(Path script, Path output, Path errors) {
    static Files prepare(Workspace workspace, Command command) {
      String stem = workspace.nextLogName(command.name());
      Path output = workspace.write(stem + ".out", "");
      Path errors = workspace.write(stem + ".err", "");
      return new Files(
          workspace.write(stem + ".sh", command.script(output, errors)), output, errors);
    }
  }

  private final Machine machine;
  private final Files files;
  private final long pid;
  private final CompletableFuture<Integer> exitStatus;

  Program(Machine machine, Files files, long pid, CompletableFuture<Integer> exitStatus) {
    this.machine = machine;
    this.files = files;
    this.pid = pid;
    this.exitStatus = exitStatus;
  }

  /** The process id on its own machine. */
  public long pid() {
    return pid;
  }

  public boolean isAlive() {
    return !exitStatus.isDone();
  }

  public Path outputFile() {
    return files.output();
  }

  public Path errorFile() {
    return files.errors();
  }

  /** Standard output so far. */
  public String output() {
    return TextFiles.read(files.output());
  }

  /** Standard error so far. */
  public String errors() {
    return TextFiles.read(files.errors());
  }

  /** The last lines of both outputs, under their paths. */
  public String tail() {
    return TextFiles.tail(files.output(), TAIL_LINES) + TextFiles.tail(files.errors(), TAIL_LINES);
  }

  /** Waits until either output holds a match of the regular expression. */
  public Program awaitLog(String regex) {
    return awaitLog(Wait.PATIENCE, regex);
  }

  public Program awaitLog(Duration deadline, String regex) {
    Pattern pattern = Pattern.compile(regex);
    awaitWhileAlive(
        deadline,
        "print '" + regex + "'",
        () -> pattern.matcher(errors()).find() || pattern.matcher(output()).find());
    return this;
  }

  /** Waits for something that this program should do, and fails at once if it ends first. */
  public void awaitWhileAlive(String action, Callable<Boolean> done) {
    awaitWhileAlive(Wait.PATIENCE, action, done);
  }

  private void awaitWhileAlive(Duration deadline, String action, Callable<Boolean> done) {
    try {
      Wait.upTo(deadline, action)
          .until(
              () -> {
                boolean wasAlive = isAlive();
                if (done.call()) {
                  return true;
                }
                if (!wasAlive) {
                  throw failure(
                      "ended with status " + exitStatus.join() + " and did not " + action);
                }
                return false;
              });
    } catch (ConditionTimeoutException e) {
      throw failure("did not " + action + " in time");
    }
  }

  public int awaitExit() {
    return awaitExit(Wait.PATIENCE);
  }

  public int awaitExit(Duration deadline) {
    try {
      return exitStatus.copy().orTimeout(deadline.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      throw failure("did not end within " + deadline.toSeconds() + " s");
    }
  }

  public Program awaitSuccess() {
    return awaitSuccess(Wait.PATIENCE);
  }

  public Program awaitSuccess(Duration deadline) {
    int status = awaitExit(deadline);
    if (status != 0) {
      throw failure("ended with status " + status);
    }
    return this;
  }

  /** Copies both outputs to this JVM's own for as long as it runs, and returns the exit status. */
  public int relayUntilExit() {
    try (InputStream output = new FileInputStream(files.output().toFile());
        InputStream errors = new FileInputStream(files.errors().toFile())) {
      boolean wasAlive;
      do {
        LockSupport.parkNanos(RELAY_INTERVAL.toNanos());
        wasAlive = isAlive();
        System.out.write(output.readAllBytes());
        System.err.write(errors.readAllBytes());
      } while (wasAlive);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return awaitExit();
  }

  /** Sends a signal by its name, such as {@code STOP}, unless the program has ended. */
  public void signal(String name) {
    if (isAlive()) {
      // It may end first, so the status of kill says nothing.
      machine.start(Command.of("kill", "kill", "-s", name, pid)).awaitExit();
    }
  }

  /** Sends SIGTERM and waits for the end. */
  public int stop() {
    signal("TERM");
    return awaitExit();
  }

  /** Sends SIGKILL and waits for the end. */
  public void kill() {
    if (machine.isGuest()) {
      signal("KILL");
    } else if (isAlive()) {
      ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
    }
    awaitExit();
  }

  boolean isInGuest() {
    return machine.isGuest();
  }

  @Override
  public void close() {
    kill();
  }

  private IllegalStateException failure(String what) {
    return new IllegalStateException(files.script().getFileName() + " " + what + ".\n" + tail());
  }
}
