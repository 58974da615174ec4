package io.rdmaconnect.transport.linux;

import io.rdmaconnect.transport.LinkException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import org.jspecify.annotations.Nullable;

/** A shared library, loaded when a function of it is first called. Thread-safe. */
public final class CLibrary {
  private final String soname;
  private final String remedy;
  private @Nullable SymbolLookup symbols;

  public CLibrary(String soname, String remedy) {
    this.soname = soname;
    this.remedy = remedy;
  }

  public CFunction function(String name, MemoryLayout result, MemoryLayout... parameters) {
    return function(name, FunctionDescriptor.of(result, parameters));
  }

  public CFunction function(String name, FunctionDescriptor signature, Linker.Option... options) {
    return new CFunction(this, name, signature, options);
  }

  public synchronized MemorySegment symbol(String name) {
    if (symbols == null) {
      try {
        // Never unloaded: the libraries keep state for the whole process.
        symbols = SymbolLookup.libraryLookup(soname, Arena.global());
      } catch (IllegalArgumentException e) {
        throw LinkException.permanent("Cannot load " + soname + ": it is missing. " + remedy, e);
      }
    }
    return symbols
        .find(name)
        .orElseThrow(
            () ->
                LinkException.permanent(
                    soname + " is too old: it lacks " + name + ". Install a newer one."));
  }
}
