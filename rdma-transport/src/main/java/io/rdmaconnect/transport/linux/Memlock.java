package io.rdmaconnect.transport.linux;

import io.rdmaconnect.common.Bytes;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/** The process's limit on locked memory, which all of its links share. Thread-safe. */
public final class Memlock {
  private static final int CAP_IPC_LOCK = 14;
  private static final CFunction GETPAGESIZE = Libc.LIBRARY.function("getpagesize", CFunction.INT);

  private Memlock() {}

  /** The limit, or empty if there is none or the process may pass it. */
  public static OptionalLong limitBytes() {
    if ((Long.parseUnsignedLong(status("CapEff:"), 16) >>> CAP_IPC_LOCK & 1) == 1) {
      return OptionalLong.empty();
    }
    return nominalLimitBytes();
  }

  /** The kernel locks and counts whole pages, which have 64 KiB on some aarch64 hosts. */
  public static long pageBytes() {
    return GETPAGESIZE.call();
  }

  /** The message for memory that cannot be locked. */
  public static String explain(long bytes, String purpose) {
    // Root in a user namespace has the capability, and is held to the limit all the same.
    OptionalLong limit = nominalLimitBytes();
    return "Cannot register %s for %s: the memlock limit is %s, and %s is in use. Lower"
            .formatted(
                Bytes.describe(bytes),
                purpose,
                limit.isPresent() ? Bytes.describe(limit.getAsLong()) : "unlimited",
                Bytes.describe(Long.parseLong(status("VmPin:")) * 1024))
        + " rdma.ring.bytes, rdma.qp.max.recv.wrs or rdma.max.record.bytes, or raise the limit"
        + " (ulimit -l; systemd: LimitMEMLOCK=infinity; Docker: --ulimit memlock=-1).";
  }

  private static OptionalLong nominalLimitBytes() {
    try (Arena arena = Arena.ofConfined()) {
      long limits = Libc.Rlimit.TYPE.allocate(arena);
      Libc.require(Libc.GETRLIMIT.call(Libc.RLIMIT_MEMLOCK, limits), "read the memlock limit");
      long limit = Memory.getLong(limits + Libc.Rlimit.CURRENT);
      return limit < 0 ? OptionalLong.empty() : OptionalLong.of(limit);
    }
  }

  private static String status(String label) {
    try {
      return Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1).stream()
          .filter(line -> line.startsWith(label))
          .map(line -> line.substring(label.length()).replace("kB", "").strip())
          .findFirst()
          .orElse("0");
    } catch (IOException e) {
      return "0";
    }
  }
}
