package io.rdmaconnect.lab.bench.agent;

import com.sun.management.ThreadMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** Follows a growing count from the end of a warm-up to its last rise. */
public final class Meter {
  public static final long WARM_UP_NANOS = 300_000_000;
  private static final CompilationMXBean JIT = ManagementFactory.getCompilationMXBean();
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** The costs are read this often, and not at the end, when the link is already being closed. */
  private static final long READING_NANOS = 50_000_000;

  private long firstNanos;
  private long fromNanos;
  private long fromCount;
  private long fromAllocated;
  private long fromCompiling;
  private long readNanos;
  private long readCount;
  private long readAllocated;
  private long readCompiling;
  private long lastNanos;
  private long lastCount;

  static long compilingMillis() {
    return JIT.getTotalCompilationTime();
  }

  public void update(long count) {
    if (count == lastCount) {
      return;
    }
    lastNanos = System.nanoTime();
    firstNanos = lastCount == 0 ? lastNanos : firstNanos;
    lastCount = count;
    if (readCount == 0 || lastNanos - readNanos >= READING_NANOS) {
      readCosts();
    }
  }

  private void readCosts() {
    readNanos = lastNanos;
    readCount = lastCount;
    readAllocated = THREADS.getTotalThreadAllocatedBytes();
    readCompiling = compilingMillis();
    if (fromCount == 0 && lastNanos - firstNanos >= WARM_UP_NANOS) {
      fromNanos = readNanos;
      fromCount = readCount;
      fromAllocated = readAllocated;
      fromCompiling = readCompiling;
    }
  }

  /**
   * The count. If it outlasted the warm-up, also its rate, the heap bytes for each and the JIT's
   * milliseconds.
   */
  public Terms result() {
    Terms result = Terms.NONE.with("count", lastCount);
    if (fromCount == 0 || readCount == fromCount) {
      return result;
    }
    return result
        .with("rate", (double) (lastCount - fromCount) * 1e9 / (double) (lastNanos - fromNanos))
        .with(
            "allocated",
            (double) (readAllocated - fromAllocated) / (double) (readCount - fromCount))
        .with("compiling", readCompiling - fromCompiling);
  }
}
