package io.rdmaconnect.transport.verbs;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;

import io.rdmaconnect.transport.linux.CFunction;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;

/** The calls of {@code lab/adapters/adapters.h}. They exist only under its wrappers. */
final class AdapterProfile {
  private static final CFunction USE =
      Ibv.LIBRARY.function("adapter_use", FunctionDescriptor.ofVoid(POINTER));
  private static final CFunction STRIKES = Ibv.LIBRARY.function("adapter_strikes", INT);

  private AdapterProfile() {}

  /** Takes a profile's name and at most one fault. */
  static void use(String words) {
    try (Arena arena = Arena.ofConfined()) {
      USE.call(arena.allocateFrom(words).address());
    }
  }

  /** How often the fault has struck. */
  static long strikes() {
    return STRIKES.call();
  }
}
