package io.rdmaconnect.transport.linux;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;
import static io.rdmaconnect.transport.linux.CFunction.SIZE;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/**
 * The system calls for sleeping and waking. At low rates they come once a frame, so they go through
 * constant handles and allocate nothing.
 */
public final class Syscalls {
  private static final MethodHandle PPOLL =
      link("ppoll", FunctionDescriptor.of(INT, POINTER, SIZE, POINTER, POINTER));
  private static final MethodHandle READ =
      link("read", FunctionDescriptor.of(SIZE, INT, POINTER, SIZE));
  private static final MethodHandle WRITE =
      link("write", FunctionDescriptor.of(SIZE, INT, POINTER, SIZE));
  private static final MethodHandle SEND =
      link("send", FunctionDescriptor.of(SIZE, INT, POINTER, SIZE, INT));

  private Syscalls() {}

  static int ppoll(long descriptors, long count, long timeout) {
    try {
      return (int) PPOLL.invokeExact(descriptors, count, timeout, 0L);
    } catch (Throwable e) {
      throw CFunction.unexpected(e);
    }
  }

  public static long read(int descriptor, long buffer, long length) {
    try {
      return (long) READ.invokeExact(descriptor, buffer, length);
    } catch (Throwable e) {
      throw CFunction.unexpected(e);
    }
  }

  static long write(int descriptor, long buffer, long length) {
    try {
      return (long) WRITE.invokeExact(descriptor, buffer, length);
    } catch (Throwable e) {
      throw CFunction.unexpected(e);
    }
  }

  public static long send(int socket, long buffer, long length) {
    try {
      return (long) SEND.invokeExact(socket, buffer, length, Libc.MSG_NOSIGNAL);
    } catch (Throwable e) {
      throw CFunction.unexpected(e);
    }
  }

  private static MethodHandle link(String name, FunctionDescriptor signature) {
    return Linker.nativeLinker().downcallHandle(Libc.LIBRARY.symbol(name), signature);
  }
}
