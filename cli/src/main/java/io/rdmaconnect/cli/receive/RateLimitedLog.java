package io.rdmaconnect.cli.receive;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Reports trouble with records as it happens, at a rate that a peer cannot drive up. */
final class RateLimitedLog {
  /** Each kind has its own allowance, so that a flood of one hides no other. */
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

  void note(Kind kind, Supplier<String> text) {
    Allowance allowance = allowances.computeIfAbsent(kind, _ -> new Allowance());
    long now = System.nanoTime();
    int free = kind == Kind.ALREADY_WRITTEN ? 1 : UNLIMITED_WARNINGS;
    if (++allowance.events <= free || now - allowance.lastNanos >= INTERVAL_NANOS) {
      allowance.lastNanos = now;
      latest = text.get();
      say.accept(allowance.events < UNLIMITED_WARNINGS ? latest : latest + " The tally counts the rest.");
    }
  }

  /** The last notice, or empty. */
  String latest() {
    return latest;
  }
}
