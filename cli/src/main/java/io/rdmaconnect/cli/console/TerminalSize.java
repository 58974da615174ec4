package io.rdmaconnect.cli.console;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** Asks the kernel for the window's size, because the JDK has no call for it. */
final class TerminalSize {
  private static final int STDOUT_FILENO = 1;
  private static final Terminal.Size DEFAULT_SIZE = new Terminal.Size(80, 24);
  private static final long TIOCGWINSZ =
      System.getProperty("os.name", "").equals("Linux")
              && !System.getProperty("os.arch", "").startsWith("ppc")
          ? 0x5413
          : 0x40087468;
  private static final MethodHandle IOCTL =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("ioctl"),
              FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS),
              Linker.Option.firstVariadicArg(2));

  private TerminalSize() {}

  static Optional<Terminal.Size> ofStandardOutput() {
    try (Arena arena = Arena.ofConfined()) {
      // struct winsize: | ws_row | ws_col | ws_xpixel | ws_ypixel |, each an unsigned short.
      MemorySegment winsize = arena.allocate(JAVA_CHAR, 4);
      if ((int) IOCTL.invokeExact(STDOUT_FILENO, TIOCGWINSZ, winsize) != 0) {
        return Optional.empty();
      }
      int rows = winsize.getAtIndex(JAVA_CHAR, 0);
      int columns = winsize.getAtIndex(JAVA_CHAR, 1);
      // A serial line reports zeros.
      return Optional.of(
          rows == 0 || columns == 0 ? DEFAULT_SIZE : new Terminal.Size(columns, rows));
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call ioctl.", e);
    }
  }
}
