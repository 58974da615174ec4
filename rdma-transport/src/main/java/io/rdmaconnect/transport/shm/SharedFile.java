package io.rdmaconnect.transport.shm;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Libc;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.Wire;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The memory of one connection. The receiver creates it as a file with no name and passes the
 * descriptor through the socket, so nobody else can open it and a crash leaves nothing behind. Its
 * size is sealed, since touching a file that the peer has shortened raises SIGBUS.
 *
 * <pre>
 * 0          4096             8192               12288         1060864
 * | counters | sender mailbox | receiver mailbox | read region | ring or table ...
 * </pre>
 */
final class SharedFile {
  // Each counter has a pair of cache lines to itself.
  static final int WRITTEN = 0;
  static final int SENDER_MESSAGES = 128;
  static final int RECEIVER_MESSAGES = 256;
  static final int SENDER_ASLEEP = 384;
  static final int RECEIVER_ASLEEP = 512;

  static final int SENDER_MAILBOX = 4096;
  static final int RECEIVER_MAILBOX = 8192;
  static final int READ_REGION = 12_288;
  static final int READ_REGION_BYTES = Wire.READ_REGION_FRAGMENTS * Wire.FRAGMENT_BYTES;
  static final int REGION = READ_REGION + READ_REGION_BYTES;

  private static final long MAX_BYTES = REGION + (1L << 28);

  private SharedFile() {}

  /** Returns the descriptor of a new file, which the resources own. */
  static int create(Resources resources, int regionBytes) {
    int descriptor;
    try (Arena arena = Arena.ofConfined()) {
      long name = arena.allocateFrom("rdma-connect").address();
      long result = Libc.MEMFD_CREATE.call(name, Libc.MFD_CLOEXEC | Libc.MFD_ALLOW_SEALING);
      descriptor = (int) Libc.require(result, "make shared memory");
    }
    resources.onClose(() -> Libc.CLOSE.call(descriptor));
    long result;
    do {
      // Reserved now, so that a lack of memory is an error here and not a SIGBUS later.
      result = Libc.FALLOCATE.call(descriptor, 0, 0, (long) REGION + regionBytes);
    } while (result < 0 && Errno.last() == Errno.EINTR);
    Libc.require(result, "reserve " + regionBytes + " bytes of shared memory (rdma.ring.bytes)");
    int seals = Libc.F_SEAL_SHRINK | Libc.F_SEAL_GROW | Libc.F_SEAL_SEAL;
    Libc.require(Libc.FCNTL.call(descriptor, Libc.F_ADD_SEALS, seals), "seal shared memory");
    return descriptor;
  }

  /** Maps a file, ours or the peer's, until the resources are closed. */
  static MemorySegment map(Resources resources, int descriptor) {
    long seals = Libc.FCNTL.call(descriptor, Libc.F_GET_SEALS, 0);
    long bytes = Libc.LSEEK.call(descriptor, 0, Libc.SEEK_END);
    if (seals < 0 || (seals & Libc.F_SEAL_SHRINK) == 0 || bytes <= REGION || bytes > MAX_BYTES) {
      throw LinkException.passing(
          "The peer passed no shared memory, or some that is unsealed or of the wrong size. Check"
              + " its program against docs/ring-protocol.md.");
    }
    long address =
        Libc.require(
            Libc.MMAP.call(
                0, bytes, Libc.PROT_READ | Libc.PROT_WRITE, Libc.MAP_SHARED, descriptor, 0),
            "map shared memory");
    resources.onClose(() -> Libc.MUNMAP.call(address, bytes));
    return MemorySegment.ofAddress(address).reinterpret(bytes, resources.arena(), null);
  }
}
