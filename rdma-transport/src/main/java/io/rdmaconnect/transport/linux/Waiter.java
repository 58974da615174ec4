package io.rdmaconnect.transport.linux;

/** What a link's thread sleeps in. Only {@link #wake} is thread-safe. */
public interface Waiter {
  /** Waits, runs the actions of whatever is ready, and returns how many there were. */
  int poll(long timeoutNanos);

  /** Ends the current or next wait. */
  void wake();
}
