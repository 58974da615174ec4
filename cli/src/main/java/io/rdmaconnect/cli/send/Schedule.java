package io.rdmaconnect.cli.send;

/** When each record may leave. */
public interface Schedule {
  Schedule AT_ONCE = _ -> 0;

  /** Returns 0 and counts a record if the next one is due, or else the nanoseconds to wait. */
  long tryAcquire(long nowNanos);
}
