package io.rdmaconnect.transport.linux;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;

/** C's error numbers. The JVM may change {@code errno} at any time, so each call captures it. */
public final class Errno {
  public static final int EPERM = 1;
  public static final int ENOENT = 2;
  public static final int EINTR = 4;
  public static final int EIO = 5;
  public static final int EAGAIN = 11;
  public static final int ENOMEM = 12;
  public static final int EACCES = 13;
  public static final int EBUSY = 16;
  public static final int ENODEV = 19;
  public static final int EINVAL = 22;
  public static final int EMFILE = 24;
  public static final int EADDRINUSE = 98;
  public static final int EADDRNOTAVAIL = 99;
  public static final int ETIMEDOUT = 110;
  public static final int ECONNREFUSED = 111;

  private static final StructLayout STATE = Linker.Option.captureStateLayout();
  private static final long OFFSET =
      STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
  private static final ThreadLocal<MemorySegment> STATES =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(STATE));

  private Errno() {}

  /** The error of this thread's last {@link CFunction#call}. */
  public static int last() {
    return STATES.get().get(ValueLayout.JAVA_INT, OFFSET);
  }

  public static String describe(int errno) {
    return Memory.getString(Libc.STRERROR.call(errno));
  }

  static MemorySegment callState() {
    return STATES.get();
  }
}
