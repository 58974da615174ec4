package io.rdmaconnect.transport.shm;

import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Libc;
import io.rdmaconnect.transport.linux.Libc.Cmsghdr;
import io.rdmaconnect.transport.linux.Libc.Iovec;
import io.rdmaconnect.transport.linux.Libc.Msghdr;
import io.rdmaconnect.transport.linux.Libc.SockaddrUn;
import io.rdmaconnect.transport.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A non-blocking Unix socket that keeps message boundaries. The JDK's own can neither pass a
 * descriptor nor share a {@code poll} with one.
 */
final class UnixSocket implements AutoCloseable {
  static final int NO_DESCRIPTOR = -1;

  private static final int FLAGS = Libc.O_NONBLOCK | Libc.O_CLOEXEC;
  private static final int BACKLOG = 128;
  private static final int MAX_MESSAGE_BYTES = 256;

  /** Room for exactly one descriptor: the kernel closes any more that a peer sends. */
  private static final int ONE_DESCRIPTOR_BYTES = Cmsghdr.TYPE.bytes() + Integer.BYTES;

  /** A message, and the descriptor that came with it, which the taker must close. */
  @SuppressWarnings("ArrayRecordComponent")
  record Message(byte[] bytes, int descriptor) {}

  final int descriptor;
  private boolean closed;

  UnixSocket() {
    this(Libc.SOCKET.call(Libc.AF_UNIX, Libc.SOCK_SEQPACKET | FLAGS, 0));
  }

  private UnixSocket(long result) {
    descriptor = (int) Libc.require(result, "open a Unix socket");
  }

  /** Returns 0 or {@code errno}. */
  int bind(String path) {
    try (Arena arena = Arena.ofConfined()) {
      return errno(Libc.BIND.call(descriptor, address(arena, path), SockaddrUn.TYPE.bytes()));
    }
  }

  /** Returns 0 or {@code errno}. */
  int connect(String path) {
    try (Arena arena = Arena.ofConfined()) {
      return errno(Libc.CONNECT.call(descriptor, address(arena, path), SockaddrUn.TYPE.bytes()));
    }
  }

  /** Nobody can connect before this, so the permissions are in place in time. */
  void listen(String path, int permissions) {
    try (Arena arena = Arena.ofConfined()) {
      long name = arena.allocateFrom(path).address();
      Libc.require(Libc.CHMOD.call(name, permissions), "set the permissions of " + path);
    }
    Libc.require(Libc.LISTEN.call(descriptor, BACKLOG), "listen on " + path);
  }

  @Nullable UnixSocket accept() {
    long result = Libc.ACCEPT4.call(descriptor, 0, 0, FLAGS);
    return result < 0 && Errno.last() == Errno.EAGAIN ? null : new UnixSocket(result);
  }

  /** A failure needs no handling here: the next receive finds the socket ended. */
  void send(byte[] bytes, int passedDescriptor) {
    try (Arena arena = Arena.ofConfined()) {
      long data = arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes).address();
      long header = header(arena, data, bytes.length);
      if (passedDescriptor != NO_DESCRIPTOR) {
        long control = addControl(arena, header);
        Memory.putLong(control + Cmsghdr.LENGTH, ONE_DESCRIPTOR_BYTES);
        Memory.putInt(control + Cmsghdr.LEVEL, Libc.SOL_SOCKET);
        Memory.putInt(control + Cmsghdr.KIND, Libc.SCM_RIGHTS);
        Memory.putInt(control + Cmsghdr.TYPE.bytes(), passedDescriptor);
      }
      Libc.SENDMSG.call(descriptor, header, Libc.MSG_NOSIGNAL);
    }
  }

  /** Call it when the socket is readable. A message with no bytes says that the peer has gone. */
  Message receive() {
    try (Arena arena = Arena.ofConfined()) {
      long data = arena.allocate(MAX_MESSAGE_BYTES).address();
      long header = header(arena, data, MAX_MESSAGE_BYTES);
      long control = addControl(arena, header);
      long length = Libc.RECVMSG.call(descriptor, header, Libc.MSG_CMSG_CLOEXEC);
      boolean passed =
          Memory.getLong(control + Cmsghdr.LENGTH) == ONE_DESCRIPTOR_BYTES
              && Memory.getInt(control + Cmsghdr.KIND) == Libc.SCM_RIGHTS;
      return new Message(
          Memory.getBytes(data, (int) Math.max(length, 0)),
          passed ? Memory.getInt(control + Cmsghdr.TYPE.bytes()) : NO_DESCRIPTOR);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      Libc.CLOSE.call(descriptor);
    }
  }

  private static int errno(long result) {
    return result < 0 ? Errno.last() : 0;
  }

  private static long address(Arena arena, String path) {
    long address = SockaddrUn.TYPE.allocate(arena);
    Memory.putShort(address + SockaddrUn.FAMILY, Libc.AF_UNIX);
    // Address.Socket has checked that the path fits.
    Memory.putBytes(address + SockaddrUn.PATH, path.getBytes(StandardCharsets.UTF_8));
    return address;
  }

  private static long header(Arena arena, long data, int length) {
    long vector = Iovec.TYPE.allocate(arena);
    Memory.putLong(vector + Iovec.BASE, data);
    Memory.putLong(vector + Iovec.LENGTH, length);
    long header = Msghdr.TYPE.allocate(arena);
    Memory.putLong(header + Msghdr.IOV, vector);
    Memory.putLong(header + Msghdr.IOV_COUNT, 1);
    return header;
  }

  private static long addControl(Arena arena, long header) {
    long control = Cmsghdr.TYPE.allocate(arena, 2);
    Memory.putLong(header + Msghdr.CONTROL, control);
    Memory.putLong(header + Msghdr.CONTROL_LENGTH, ONE_DESCRIPTOR_BYTES);
    return control;
  }
}
