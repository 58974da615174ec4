package io.rdmaconnect.cli.up;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;

/**
 * The main class of each child process. It runs Kafka's main class, and ends when its parent does.
 */
public final class Tether {
  private static final int PARENT_GONE = 3;

  private Tether() {}

  /** Takes Kafka's main class, and its arguments. */
  public static void main(String[] args) throws Throwable {
    leaveTheTerminal();
    Thread.ofPlatform().name("tether").daemon().start(Tether::haltWithParent);
    MethodHandles.publicLookup()
        .findStatic(
            Class.forName(args[0]), "main", MethodType.methodType(void.class, String[].class))
        .invoke(Arrays.copyOfRange(args, 1, args.length));
  }

  /**
   * Ctrl-C then reaches only the parent, which stops the worker before the broker that it needs.
   */
  private static void leaveTheTerminal() throws Throwable {
    Linker linker = Linker.nativeLinker();
    linker
        .downcallHandle(
            linker.defaultLookup().findOrThrow("setsid"),
            FunctionDescriptor.of(ValueLayout.JAVA_INT))
        .invoke();
  }

  /** Standard input is a pipe from the parent, which the kernel closes however the parent ends. */
  private static void haltWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Runtime.getRuntime().halt(PARENT_GONE);
    }
  }
}
