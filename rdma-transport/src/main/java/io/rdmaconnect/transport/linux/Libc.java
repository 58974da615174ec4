package io.rdmaconnect.transport.linux;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;
import static io.rdmaconnect.transport.linux.CFunction.SIZE;

import io.rdmaconnect.transport.LinkException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/** The functions, constants and structs of the C library, under their C names. */
public interface Libc {
  CLibrary LIBRARY = new CLibrary("libc.so.6", "Links need 64-bit Linux with glibc 2.27 or later.");

  CFunction ACCEPT4 = LIBRARY.function("accept4", INT, INT, POINTER, POINTER, INT);
  CFunction BIND = LIBRARY.function("bind", INT, INT, POINTER, INT);
  CFunction CHMOD = LIBRARY.function("chmod", INT, POINTER, INT);
  CFunction CLOSE = LIBRARY.function("close", INT, INT);
  CFunction CONNECT = LIBRARY.function("connect", INT, INT, POINTER, INT);
  CFunction DUP3 = LIBRARY.function("dup3", INT, INT, INT, INT);
  CFunction EVENTFD = LIBRARY.function("eventfd", INT, INT, INT);
  CFunction FALLOCATE = LIBRARY.function("fallocate", INT, INT, INT, SIZE, SIZE);
  CFunction FCNTL =
      LIBRARY.function(
          "fcntl", FunctionDescriptor.of(INT, INT, INT, INT), Linker.Option.firstVariadicArg(2));
  CFunction GETRLIMIT = LIBRARY.function("getrlimit", INT, INT, POINTER);
  CFunction LISTEN = LIBRARY.function("listen", INT, INT, INT);
  CFunction LSEEK = LIBRARY.function("lseek", SIZE, INT, SIZE, INT);
  CFunction MEMFD_CREATE = LIBRARY.function("memfd_create", INT, POINTER, INT);
  CFunction MMAP = LIBRARY.function("mmap", POINTER, POINTER, SIZE, INT, INT, INT, SIZE);
  CFunction MUNMAP = LIBRARY.function("munmap", INT, POINTER, SIZE);
  CFunction RECVMSG = LIBRARY.function("recvmsg", SIZE, INT, POINTER, INT);
  CFunction SENDMSG = LIBRARY.function("sendmsg", SIZE, INT, POINTER, INT);
  CFunction SOCKET = LIBRARY.function("socket", INT, INT, INT, INT);
  CFunction STRERROR = LIBRARY.function("strerror", POINTER, INT);

  int AF_UNIX = 1;
  int AF_INET = 2;
  int AF_INET6 = 10;
  int F_SETFL = 4;
  int F_ADD_SEALS = 1033;
  int F_GET_SEALS = 1034;
  int F_SEAL_SEAL = 1;
  int F_SEAL_SHRINK = 2;
  int F_SEAL_GROW = 4;
  int MAP_SHARED = 1;
  int MFD_CLOEXEC = 1;
  int MFD_ALLOW_SEALING = 2;
  int MSG_NOSIGNAL = 0x4000;
  int MSG_CMSG_CLOEXEC = 0x40000000;
  int O_NONBLOCK = 0x800;
  int O_CLOEXEC = 0x80000;
  int POLLIN = 1;
  int PROT_READ = 1;
  int PROT_WRITE = 2;
  int RLIMIT_MEMLOCK = 8;
  int SCM_RIGHTS = 1;
  int SEEK_END = 2;
  int SOCK_SEQPACKET = 5;
  int SOL_SOCKET = 1;

  /** Passes a call's result on, or throws with {@code errno} if it is negative. */
  static long require(long result, String attempt) {
    if (result < 0) {
      int errno = Errno.last();
      throw LinkException.passing(
          "Cannot %s: %s%s"
              .formatted(
                  attempt,
                  Errno.describe(errno),
                  errno == Errno.EMFILE ? ". Raise the limit on open files (ulimit -n)." : "."));
    }
    return result;
  }

  static void makeNonBlocking(int descriptor) {
    require(FCNTL.call(descriptor, F_SETFL, O_NONBLOCK), "make a descriptor non-blocking");
  }

  interface PollFd {
    CStruct TYPE = new CStruct("pollfd", 8);
    int FD = TYPE.field("fd", 0, 4);
    int EVENTS = TYPE.field("events", 4, 2);
    int REVENTS = TYPE.field("revents", 6, 2);
  }

  interface Timespec {
    CStruct TYPE = new CStruct("timespec", 16);
    int SECONDS = TYPE.field("tv_sec", 0, 8);
    int NANOS = TYPE.field("tv_nsec", 8, 8);
  }

  interface Rlimit {
    CStruct TYPE = new CStruct("rlimit", 16);
    int CURRENT = TYPE.field("rlim_cur", 0, 8);
  }

  interface SockaddrIn {
    CStruct TYPE = new CStruct("sockaddr_in", 16);
    int FAMILY = TYPE.field("sin_family", 0, 2);
    int PORT = TYPE.field("sin_port", 2, 2);
    int ADDRESS = TYPE.field("sin_addr", 4, 4);
  }

  interface SockaddrIn6 {
    CStruct TYPE = new CStruct("sockaddr_in6", 28);
    int FAMILY = TYPE.field("sin6_family", 0, 2);
    int PORT = TYPE.field("sin6_port", 2, 2);
    int ADDRESS = TYPE.field("sin6_addr", 8, 16);
    int SCOPE = TYPE.field("sin6_scope_id", 24, 4);
  }

  interface SockaddrUn {
    CStruct TYPE = new CStruct("sockaddr_un", 110);
    int FAMILY = TYPE.field("sun_family", 0, 2);
    int PATH = TYPE.field("sun_path", 2, 108);
  }

  interface Iovec {
    CStruct TYPE = new CStruct("iovec", 16);
    int BASE = TYPE.field("iov_base", 0, 8);
    int LENGTH = TYPE.field("iov_len", 8, 8);
  }

  interface Msghdr {
    CStruct TYPE = new CStruct("msghdr", 56);
    int IOV = TYPE.field("msg_iov", 16, 8);
    int IOV_COUNT = TYPE.field("msg_iovlen", 24, 8);
    int CONTROL = TYPE.field("msg_control", 32, 8);
    int CONTROL_LENGTH = TYPE.field("msg_controllen", 40, 8);
  }

  interface Cmsghdr {
    CStruct TYPE = new CStruct("cmsghdr", 16);
    int LENGTH = TYPE.field("cmsg_len", 0, 8);
    int LEVEL = TYPE.field("cmsg_level", 8, 4);
    int KIND = TYPE.field("cmsg_type", 12, 4);
  }
}
