package io.rdmaconnect.lab;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something slow to start, which starts on first use. A failed start is not tried again. */
public final class Lazy<T> implements Supplier<T> {
  private final Supplier<T> start;
  private volatile @Nullable T value;
  private @Nullable RuntimeException failure;

  public Lazy(Supplier<T> start) {
    this.start = start;
  }

  @Override
  public synchronized T get() {
    if (failure != null) {
      throw new IllegalStateException("This failed to start earlier.", failure);
    }
    T started = value;
    if (started == null) {
      try {
        started = start.get();
      } catch (RuntimeException e) {
        failure = e;
        throw e;
      }
      value = started;
    }
    return started;
  }

  public Optional<T> ifStarted() {
    return Optional.ofNullable(value);
  }
}
