package io.rdmaconnect.cli.console;

import java.util.Optional;

/** The terminal on standard output, if there is one. */
@FunctionalInterface
public interface Terminal {
  /** In character cells. */
  record Size(int columns, int rows) {}

  /** The size now, or empty if standard output is no terminal. */
  Optional<Size> size();
}
