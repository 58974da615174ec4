package io.rdmaconnect.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** Catches the warnings that an action logs. */
public final class Warnings {
  private Warnings() {}

  /** Those that hold this text. Other tests' threads may still be logging theirs. */
  public static List<String> about(String text, Runnable action) {
    PrintStream original = System.err;
    var log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(original);
    }
    return log.toString(UTF_8)
        .lines()
        .filter(line -> line.contains("WARN") && line.contains(text))
        .toList();
  }
}
