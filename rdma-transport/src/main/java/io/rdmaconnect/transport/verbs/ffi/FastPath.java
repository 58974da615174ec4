package io.rdmaconnect.transport.verbs.ffi;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;

import io.rdmaconnect.transport.linux.CFunction;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The calls made for each frame. In C they are inline functions that jump through {@code
 * ibv_context.ops}, so they have no symbol. Each signature has one constant handle, which takes the
 * function's address first: the JIT can then inline the call, and nothing is allocated.
 */
public final class FastPath {
  private static final Linker LINKER = Linker.nativeLinker();

  /** Not critical: bnxt_re's poll can wait for its doorbell, and would hold up every safepoint. */
  private static final MethodHandle POLL =
      LINKER.downcallHandle(FunctionDescriptor.of(INT, POINTER, INT, POINTER));

  /** Not critical: on Soft-RoCE a post is a system call, which may send the whole message. */
  private static final MethodHandle THREE_POINTERS =
      LINKER.downcallHandle(FunctionDescriptor.of(INT, POINTER, POINTER, POINTER));

  private static final MethodHandle NOTIFY =
      LINKER.downcallHandle(FunctionDescriptor.of(INT, POINTER, INT));
  private static final MethodHandle ACKNOWLEDGE =
      LINKER.downcallHandle(FunctionDescriptor.ofVoid(POINTER, INT));

  private FastPath() {}

  public static int pollCq(MemorySegment function, long cq, int most, long completions) {
    try {
      return (int) POLL.invokeExact(function, cq, most, completions);
    } catch (Throwable e) {
      throw CFunction.unexpected(e);
    }
  }

  /** {@code post_send}, {@code post_recv}, {@code post_srq_recv} or {@code ibv_get_cq_event}. */
  public static int call(MemorySegment function, long queue, long first, long second) {
    try {
      return (int) THREE_POINTERS.invokeExact(function, queue, first, second);
    } catch (Throwable e) {
      throw CFunction.unexpected(e);
    }
  }

  public static int requestNotification(MemorySegment function, long cq) {
    try {
      return (int) NOTIFY.invokeExact(function, cq, 0);
    } catch (Throwable e) {
      throw CFunction.unexpected(e);
    }
  }

  public static void acknowledgeCqEvent(MemorySegment function, long cq) {
    try {
      ACKNOWLEDGE.invokeExact(function, cq, 1);
    } catch (Throwable e) {
      throw CFunction.unexpected(e);
    }
  }
}
