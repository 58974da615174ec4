package io.rdmaconnect.lab.machine;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits for conditions, with one deadline that suits the emulated guest on a busy host. */
public final class Wait {
  public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("lab.patience", 180));

  private Wait() {}

  public static void until(String what, Callable<Boolean> condition) {
    upTo(PATIENCE, what).until(condition);
  }

  /** For {@code untilAsserted} and the rest of Awaitility. */
  public static ConditionFactory patiently(String what) {
    return upTo(PATIENCE, what);
  }

  public static ConditionFactory upTo(Duration deadline, String what) {
    return Awaitility.await(what)
        .atMost(deadline)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }
}
