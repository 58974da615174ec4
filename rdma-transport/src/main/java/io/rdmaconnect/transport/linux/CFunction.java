package io.rdmaconnect.transport.linux;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * A C function off the fast path, linked at its first call. Every argument and the result travel as
 * a {@code long}, and {@link Errno#last} holds {@code errno} afterwards. Thread-safe.
 */
public final class CFunction {
  public static final ValueLayout INT = ValueLayout.JAVA_INT;
  public static final ValueLayout SIZE = ValueLayout.JAVA_LONG;

  /** A pointer passed as a number, which needs no segment object. */
  public static final ValueLayout POINTER = ValueLayout.JAVA_LONG;

  private final CLibrary library;
  private final String name;
  private final FunctionDescriptor signature;
  private final Linker.Option[] options;
  private volatile @Nullable MethodHandle handle;

  CFunction(CLibrary library, String name, FunctionDescriptor signature, Linker.Option[] options) {
    this.library = library;
    this.name = name;
    this.signature = signature;
    this.options = Arrays.copyOf(options, options.length + 1);
    this.options[options.length] = Linker.Option.captureCallState("errno");
  }

  public long call(long... arguments) {
    MethodHandle linked = handle;
    if (linked == null) {
      linked = link();
      handle = linked;
    }
    try {
      return (long) linked.invokeExact(Errno.callState(), arguments);
    } catch (Throwable e) {
      throw unexpected(e);
    }
  }

  /** Wraps what {@code invokeExact} declares but a C function cannot throw. */
  public static IllegalStateException unexpected(Throwable cause) {
    return new IllegalStateException("A call into C failed in the JVM", cause);
  }

  private MethodHandle link() {
    int count = signature.argumentLayouts().size();
    MethodType allLongs =
        MethodType.methodType(long.class, MemorySegment.class)
            .appendParameterTypes(Collections.nCopies(count, long.class));
    MethodHandle exact =
        Linker.nativeLinker().downcallHandle(library.symbol(name), signature, options);
    // A function with no result gives 0.
    return MethodHandles.explicitCastArguments(exact, allLongs).asSpreader(long[].class, count);
  }
}
