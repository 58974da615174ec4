package io.rdmaconnect.formats;

import java.util.Locale;
import java.util.Optional;

/** The type of one value in a sample. */
public enum SignalType {
  /** A 64-bit float. */
  FLOAT,
  /** A signed 64-bit integer. */
  INTEGER,
  BOOLEAN,
  /** Two 32-bit floats, as in VILLASnode. */
  COMPLEX;

  /** The type for a word or its first letter, in any letter case. */
  public static Optional<SignalType> named(String word) {
    return Optional.ofNullable(
        switch (word.toLowerCase(Locale.ROOT)) {
          case "f", "float", "double" -> FLOAT;
          case "i", "integer", "int", "long" -> INTEGER;
          case "b", "boolean", "bool" -> BOOLEAN;
          case "c", "complex" -> COMPLEX;
          default -> null;
        });
  }

  /** The type as the {@code signals} key spells it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
