package io.rdmaconnect.transport.shm;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Errno;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;

/** A listener's file. It replaces a socket that a crash left behind, and never any other file. */
final class SocketFile implements AutoCloseable {
  private static final int TYPE_MASK = 0170000;
  private static final int SOCKET_TYPE = 0140000;

  private final Path path;
  private final Map<String, Object> identity;

  private SocketFile(Path path) throws IOException {
    this.path = path;
    this.identity = identity(path);
  }

  static SocketFile bind(UnixSocket socket, String name) {
    try {
      Path path = Path.of(name);
      int errno = socket.bind(name);
      if (errno == Errno.EADDRINUSE) {
        removeIfStale(path, name);
        errno = socket.bind(name);
      }
      if (errno != 0) {
        throw LinkException.passing("Cannot listen on " + name + ": " + explain(errno));
      }
      return new SocketFile(path);
    } catch (IOException e) {
      throw LinkException.passing("Cannot listen on " + name + ": " + e + ". Check its folder.");
    } catch (InvalidPathException e) {
      throw LinkException.permanent(
          "Cannot listen on " + name + ": this JVM's locale cannot spell it. Use an ASCII path.",
          e);
    }
  }

  @Override
  public void close() {
    try {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS) && identity(path).equals(identity)) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void removeIfStale(Path path, String name) throws IOException {
    int mode = (int) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS);
    if ((mode & TYPE_MASK) != SOCKET_TYPE) {
      throw LinkException.permanent(
          "Cannot listen on %s: that file is no socket. Remove it, or choose another path."
              .formatted(name));
    }
    try (UnixSocket probe = new UnixSocket()) {
      if (probe.connect(name) == Errno.ECONNREFUSED) {
        Files.delete(path);
      }
    }
  }

  private static String explain(int errno) {
    return switch (errno) {
      case Errno.EADDRINUSE ->
          "the address is in use by another program or task. Stop that one, or choose another path.";
      case Errno.ENOENT -> "its folder does not exist. Make the folder, or choose another path.";
      case Errno.EACCES ->
          "this user may not write to its folder. Change its permissions, or choose another path.";
      default -> Errno.describe(errno) + ". Choose another path.";
    };
  }

  private static Map<String, Object> identity(Path path) throws IOException {
    return Files.readAttributes(path, "unix:dev,ino", LinkOption.NOFOLLOW_LINKS);
  }
}
