package io.rdmaconnect.cli.console;

import java.util.Optional;

/** The terminal on standard output, if there is one. */
@FunctionalInterface
public interface Terminal {
  /** A window's size in character cells. */
  record Size(int columns, int rows) {}

  /** The size now, or empty if standard output is not a terminal. */
  Optional<Size> size();
}
