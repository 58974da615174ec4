package io.rdmaconnect.transport.linux;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;
import static io.rdmaconnect.transport.linux.CFunction.SIZE;

import io.rdmaconnect.transport.LinkException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/** The functions, constants and structs of the C library, under their C names. */
public final class Libc {
  static final CLibrary LIBRARY =
      new CLibrary("libc.so.6", "Links need 64-bit Linux with glibc 2.27 or later.");

  public static final CFunction ACCEPT4 =
      LIBRARY.function("accept4", INT, INT, POINTER, POINTER, INT);
  public static final CFunction BIND = LIBRARY.function("bind", INT, INT, POINTER, INT);
  public static final CFunction CHMOD = LIBRARY.function("chmod", INT, POINTER, INT);
  public static final CFunction CLOSE = LIBRARY.function("close", INT, INT);
  public static final CFunction CONNECT = LIBRARY.function("connect", INT, INT, POINTER, INT);
  public static final CFunction DUP3 = LIBRARY.function("dup3", INT, INT, INT, INT);
  public static final CFunction EVENTFD = LIBRARY.function("eventfd", INT, INT, INT);
  public static final CFunction FALLOCATE =
      LIBRARY.function("fallocate", INT, INT, INT, SIZE, SIZE);
  public static final CFunction FCNTL =
      LIBRARY.function(
          "fcntl", FunctionDescriptor.of(INT, INT, INT, INT), Linker.Option.firstVariadicArg(2));
  public static final CFunction GETRLIMIT = LIBRARY.function("getrlimit", INT, INT, POINTER);
  public static final CFunction LISTEN = LIBRARY.function("listen", INT, INT, INT);
  public static final CFunction LSEEK = LIBRARY.function("lseek", SIZE, INT, SIZE, INT);
  public static final CFunction MEMFD_CREATE = LIBRARY.function("memfd_create", INT, POINTER, INT);
  public static final CFunction MMAP =
      LIBRARY.function("mmap", POINTER, POINTER, SIZE, INT, INT, INT, SIZE);
  public static final CFunction MUNMAP = LIBRARY.function("munmap", INT, POINTER, SIZE);
  public static final CFunction RECVMSG = LIBRARY.function("recvmsg", SIZE, INT, POINTER, INT);
  public static final CFunction SENDMSG = LIBRARY.function("sendmsg", SIZE, INT, POINTER, INT);
  public static final CFunction SOCKET = LIBRARY.function("socket", INT, INT, INT, INT);
  static final CFunction STRERROR = LIBRARY.function("strerror", POINTER, INT);

  public static final int AF_UNIX = 1;
  public static final int AF_INET = 2;
  public static final int AF_INET6 = 10;
  public static final int F_SETFL = 4;
  public static final int F_ADD_SEALS = 1033;
  public static final int F_GET_SEALS = 1034;
  public static final int F_SEAL_SEAL = 1;
  public static final int F_SEAL_SHRINK = 2;
  public static final int F_SEAL_GROW = 4;
  public static final int MAP_SHARED = 1;
  public static final int MFD_CLOEXEC = 1;
  public static final int MFD_ALLOW_SEALING = 2;
  public static final int MSG_NOSIGNAL = 0x4000;
  public static final int MSG_CMSG_CLOEXEC = 0x40000000;
  public static final int O_NONBLOCK = 0x800;
  public static final int O_CLOEXEC = 0x80000;
  public static final int POLLIN = 1;
  public static final int PROT_READ = 1;
  public static final int PROT_WRITE = 2;
  public static final int RLIMIT_MEMLOCK = 8;
  public static final int SCM_RIGHTS = 1;
  public static final int SEEK_END = 2;
  public static final int SOCK_SEQPACKET = 5;
  public static final int SOL_SOCKET = 1;

  private Libc() {}

  /** Passes a call's result on, or throws with {@code errno} if it is negative. */
  public static long require(long result, String attempt) {
    if (result < 0) {
      int errno = Errno.last();
      throw LinkException.passing(
          "Cannot "
              + attempt
              + ": "
              + Errno.describe(errno)
              + (errno == Errno.EMFILE ? ". Raise the limit on open files (ulimit -n)." : "."));
    }
    return result;
  }

  public static void makeNonBlocking(int descriptor) {
    require(FCNTL.call(descriptor, F_SETFL, O_NONBLOCK), "make a descriptor non-blocking");
  }

  public static final class PollFd {
    public static final CStruct TYPE = new CStruct("pollfd", 8);
    public static final int FD = TYPE.field("fd", 0, 4);
    public static final int EVENTS = TYPE.field("events", 4, 2);
    public static final int REVENTS = TYPE.field("revents", 6, 2);

    private PollFd() {}
  }

  public static final class Timespec {
    public static final CStruct TYPE = new CStruct("timespec", 16);
    public static final int SECONDS = TYPE.field("tv_sec", 0, 8);
    public static final int NANOS = TYPE.field("tv_nsec", 8, 8);

    private Timespec() {}
  }

  public static final class Rlimit {
    public static final CStruct TYPE = new CStruct("rlimit", 16);
    public static final int CURRENT = TYPE.field("rlim_cur", 0, 8);

    private Rlimit() {}
  }

  public static final class SockaddrIn {
    public static final CStruct TYPE = new CStruct("sockaddr_in", 16);
    public static final int FAMILY = TYPE.field("sin_family", 0, 2);
    public static final int PORT = TYPE.field("sin_port", 2, 2);
    public static final int ADDRESS = TYPE.field("sin_addr", 4, 4);

    private SockaddrIn() {}
  }

  public static final class SockaddrIn6 {
    public static final CStruct TYPE = new CStruct("sockaddr_in6", 28);
    public static final int FAMILY = TYPE.field("sin6_family", 0, 2);
    public static final int PORT = TYPE.field("sin6_port", 2, 2);
    public static final int ADDRESS = TYPE.field("sin6_addr", 8, 16);
    public static final int SCOPE = TYPE.field("sin6_scope_id", 24, 4);

    private SockaddrIn6() {}
  }

  public static final class SockaddrUn {
    public static final CStruct TYPE = new CStruct("sockaddr_un", 110);
    public static final int FAMILY = TYPE.field("sun_family", 0, 2);
    public static final int PATH = TYPE.field("sun_path", 2, 108);

    private SockaddrUn() {}
  }

  public static final class Iovec {
    public static final CStruct TYPE = new CStruct("iovec", 16);
    public static final int BASE = TYPE.field("iov_base", 0, 8);
    public static final int LENGTH = TYPE.field("iov_len", 8, 8);

    private Iovec() {}
  }

  public static final class Msghdr {
    public static final CStruct TYPE = new CStruct("msghdr", 56);
    public static final int IOV = TYPE.field("msg_iov", 16, 8);
    public static final int IOV_COUNT = TYPE.field("msg_iovlen", 24, 8);
    public static final int CONTROL = TYPE.field("msg_control", 32, 8);
    public static final int CONTROL_LENGTH = TYPE.field("msg_controllen", 40, 8);

    private Msghdr() {}
  }

  public static final class Cmsghdr {
    public static final CStruct TYPE = new CStruct("cmsghdr", 16);
    public static final int LENGTH = TYPE.field("cmsg_len", 0, 8);
    public static final int LEVEL = TYPE.field("cmsg_level", 8, 4);
    public static final int KIND = TYPE.field("cmsg_type", 12, 4);

    private Cmsghdr() {}
  }
}
