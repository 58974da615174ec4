package io.rdmaconnect.cli.export;

import io.rdmaconnect.cli.console.Failure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The files of one export. Each is written under another name, and gets its own when all are whole.
 */
final class PendingFiles implements AutoCloseable {
  private final Path folder;
  private final Map<Path, Path> partsByTarget = new LinkedHashMap<>();
  private final List<Path> parts = new ArrayList<>();
  private final List<OutputStream> streams = new ArrayList<>();

  /** Fails at once if the output cannot be written, and not after a long read. */
  PendingFiles(Path output) throws IOException {
    if (Files.exists(output) && !Files.isRegularFile(output)) {
      throw Failure.usage(output + " is no regular file. Name one with --output.");
    }
    folder = output.toAbsolutePath().resolveSibling("");
    Files.delete(Files.createFile(scratch()));
  }

  /** A path for a file that is deleted at the end. */
  Path scratch() {
    parts.add(folder.resolve("rdma-export-%s.part".formatted(UUID.randomUUID())));
    return parts.getLast();
  }

  /** Opens what is to become the target. */
  OutputStream create(Path target) throws IOException {
    Path part = scratch();
    partsByTarget.put(target, part);
    return open(part);
  }

  OutputStream open(Path part) throws IOException {
    streams.add(
        new BufferedOutputStream(
            Files.newOutputStream(part, StandardOpenOption.CREATE_NEW), 1 << 18));
    return streams.getLast();
  }

  /** Gives the files their names, in the order in which they were created. */
  List<Path> commit() throws IOException {
    for (OutputStream stream : streams) {
      stream.close();
    }
    for (Path part : partsByTarget.values()) {
      try (FileChannel file = FileChannel.open(part, StandardOpenOption.WRITE)) {
        file.force(true);
      }
    }
    for (Map.Entry<Path, Path> file : partsByTarget.entrySet()) {
      Files.move(file.getValue(), file.getKey(), StandardCopyOption.ATOMIC_MOVE);
    }
    return List.copyOf(partsByTarget.keySet());
  }

  @Override
  public void close() throws IOException {
    for (Path part : parts) {
      Files.deleteIfExists(part);
    }
    for (OutputStream stream : streams) {
      stream.close();
    }
  }
}
