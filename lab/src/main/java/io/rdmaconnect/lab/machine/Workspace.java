package io.rdmaconnect.lab.machine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * The files and programs of one run. Logs stay under {@code target/lab/NAME} until the next run of
 * that name. Bulky files go to a temporary directory, outside the checkout, that closing deletes.
 */
public final class Workspace implements AutoCloseable {
  private final Path shared;
  private final Path temporary;
  private final AtomicInteger started = new AtomicInteger();
  private final List<Program> programs = new CopyOnWriteArrayList<>();

  public Workspace(String name) {
    try {
      shared = emptied(checkout().resolve("target/lab").resolve(name));
      temporary = Files.createTempDirectory("rdma-lab-").toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The root of the repository. */
  public static Path checkout() {
    String root = System.getProperty("lab.checkout");
    if (root == null) {
      throw new IllegalStateException("lab.checkout is not set. Start this through ./run.");
    }
    return Path.of(root).toAbsolutePath().normalize();
  }

  /** The directory of the logs. Host and guest both write here, and see each other's changes. */
  public Path shared() {
    return shared;
  }

  /** Writes a file in the shared directory. */
  public Path write(String name, CharSequence text) {
    try {
      return Files.writeString(shared.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A temporary directory, with a path short enough for a Unix socket. The guest can read it. */
  public Path directory(String name) {
    try {
      return Files.createDirectories(temporary.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every program started so far, oldest first. */
  public List<Program> programs() {
    return List.copyOf(programs);
  }

  String nextLogName(String program) {
    return "%03d-%s".formatted(started.incrementAndGet(), program.replaceAll("[^\\w.-]", "_"));
  }

  Program adopt(Program program) {
    programs.add(program);
    return program;
  }

  @Override
  public void close() {
    // The guest's programs end with QEMU, which is one of the host's.
    programs().reversed().stream().filter(each -> !each.isInGuest()).forEach(Program::kill);
    try {
      delete(temporary);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path emptied(Path directory) throws IOException {
    delete(directory);
    return Files.createDirectories(directory).toRealPath();
  }

  private static void delete(Path directory) throws IOException {
    if (Files.exists(directory)) {
      try (Stream<Path> tree = Files.walk(directory)) {
        for (Path each : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(each);
        }
      }
    }
  }
}
