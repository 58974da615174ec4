package io.rdmaconnect.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.cli.console.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The folder that keeps topics, connectors and logs. One process has it at a time. */
final class DataFolder implements AutoCloseable {
  /**
   * Relative to the folder, in which the broker runs: Kafka would split a whole path at a comma.
   */
  static final Path KAFKA_LOG = Path.of("kafka");

  static final String SOCKET = "source.sock";

  private final Path path;
  private final FileChannel lock;

  private DataFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  static DataFolder open(Path path) {
    Path lockFile = path.resolve("up.lock");
    try {
      Files.createDirectories(path.resolve("logs"));
      var lock = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw Failure.of(
            "%s is in use by another `rdma-connect up`, process %s. Stop that one, or give another --data."
                .formatted(path, Files.readString(lockFile).strip()));
      }
      lock.truncate(0).write(UTF_8.encode(ProcessHandle.current().pid() + "\n"));
      return new DataFolder(path, lock);
    } catch (IOException e) {
      String why = Failure.cannot("keep data in " + path, e).getMessage();
      throw Failure.of(why + " --data names another folder.", e);
    }
  }

  Path path() {
    return path;
  }

  boolean isFormatted() {
    return Files.exists(path.resolve(KAFKA_LOG).resolve("meta.properties"));
  }

  Path inLogs(String name) {
    return path.resolve("logs").resolve(name);
  }

  long freeBytes() {
    try {
      // The log may be a link to another disk.
      Path log = path.resolve(KAFKA_LOG);
      return Files.getFileStore(Files.exists(log) ? log : path).getUsableSpace();
    } catch (IOException e) {
      throw Failure.cannot("read the free space of " + path, e);
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw Failure.cannot("release " + path, e);
    }
  }
}
