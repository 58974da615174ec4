package io.rdmaconnect.transport.spi;

/** A link's monotonic time. Tests pass a clock that they move by hand. */
public interface NanoClock {
  NanoClock SYSTEM = System::nanoTime;

  long nanoTime();
}
