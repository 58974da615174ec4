package io.rdmaconnect.cli.receive;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Prints warnings about records, at a limited rate, so that a peer cannot flood the terminal. */
final class RateLimitedLog {
  /** Each kind is limited separately, so that a flood of one kind does not hide the others. */
  enum Kind {
    REJECTED,
    DROPPED,
    GAP,
    ALREADY_WRITTEN
  }

  private static final int UNLIMITED_WARNINGS = 10;
  private static final long INTERVAL_NANOS = 5_000_000_000L;

  private static final class Allowance {
    long events;
    long lastNanos;
  }

  private final Consumer<String> say;
  private final Map<Kind, Allowance> allowances = new EnumMap<>(Kind.class);
  private String latest = "";

  RateLimitedLog(Consumer<String> say) {
    this.say = say;
  }

  void warn(Kind kind, Supplier<String> text) {
    Allowance allowance = allowances.computeIfAbsent(kind, _ -> new Allowance());
    long now = System.nanoTime();
    int free = kind == Kind.ALREADY_WRITTEN ? 1 : UNLIMITED_WARNINGS;
    if (++allowance.events <= free || now - allowance.lastNanos >= INTERVAL_NANOS) {
      allowance.lastNanos = now;
      latest = text.get();
      say.accept(
          allowance.events < UNLIMITED_WARNINGS
              ? latest
              : latest + " The summary counts the rest.");
    }
  }

  /** Returns the latest warning, or "" if there was none. */
  String latest() {
    return latest;
  }
}
