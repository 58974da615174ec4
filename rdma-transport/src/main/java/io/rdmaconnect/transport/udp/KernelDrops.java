package io.rdmaconnect.transport.udp;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The kernel's count of the datagrams that it dropped on one socket. The JDK has no call for it.
 */
final class KernelDrops {
  // The columns of /proc/net/udp.
  private static final int LOCAL_ADDRESS = 1;
  private static final int INODE = 9;
  private static final int DROPS = 12;

  private final Table table;
  private final String inode;
  private int taken;

  private KernelDrops(Table table, String inode) {
    this.table = table;
    this.inode = inode;
  }

  /** The kernel's list of the sockets on one port. */
  record Table(Path file, String portSuffix) {
    static Table of(ProtocolFamily family, int port) {
      return new Table(
          Path.of(family == StandardProtocolFamily.INET ? "/proc/net/udp" : "/proc/net/udp6"),
          String.format(Locale.ROOT, ":%04X", port));
    }

    Set<String> inodes() {
      return rows().stream().map(row -> row[INODE]).collect(toSet());
    }

    /**
     * Finds the socket that this process has bound since {@link #inodes} was called, or null if the
     * kernel does not show it. Its address is not enough: the receivers of a group share theirs.
     */
    @Nullable KernelDrops findNew(Set<String> before) {
      Set<String> found = new HashSet<>(inodes());
      found.removeAll(before);
      if (found.size() > 1) {
        Set<String> own = ownDescriptors();
        found.removeIf(inode -> !own.contains("socket:[" + inode + "]"));
      }
      return found.size() == 1 ? new KernelDrops(this, found.iterator().next()) : null;
    }

    private List<String[]> rows() {
      try (Stream<String> lines = Files.lines(file)) {
        return lines
            .filter(line -> line.contains(portSuffix))
            .map(line -> line.strip().split(" +"))
            .filter(row -> row.length > DROPS && row[LOCAL_ADDRESS].endsWith(portSuffix))
            .toList();
      } catch (IOException | UncheckedIOException _) {
        // At the start this gives a warning. Later the next reading makes up for it.
        return List.of();
      }
    }

    private static Set<String> ownDescriptors() {
      try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
        return descriptors.map(Table::targetOf).collect(toSet());
      } catch (IOException _) {
        return Set.of();
      }
    }

    private static String targetOf(Path descriptor) {
      try {
        return Files.readSymbolicLink(descriptor).toString();
      } catch (IOException _) {
        return "closed meanwhile";
      }
    }
  }

  /** How many datagrams were dropped since the last call. */
  long take() {
    for (String[] row : table.rows()) {
      if (row[INODE].equals(inode)) {
        // The count has 32 bits, and wraps.
        int total = (int) Long.parseLong(row[DROPS]);
        long more = Integer.toUnsignedLong(total - taken);
        taken = total;
        return more;
      }
    }
    return 0;
  }
}
