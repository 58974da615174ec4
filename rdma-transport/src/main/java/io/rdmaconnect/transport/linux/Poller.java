package io.rdmaconnect.transport.linux;

import io.rdmaconnect.transport.linux.Libc.PollFd;
import io.rdmaconnect.transport.linux.Libc.Timespec;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/** Waits on all of a link's descriptors at once. Only {@link #wake} is thread-safe. */
public final class Poller implements Waiter, AutoCloseable {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** One watched descriptor. Close it before the descriptor. */
  public final class Watch implements AutoCloseable {
    private final int descriptor;
    private final Runnable onReadable;
    private boolean closed;

    private Watch(int descriptor, Runnable onReadable) {
      this.descriptor = descriptor;
      this.onReadable = onReadable;
    }

    @Override
    public void close() {
      closed = true;
      changed |= watches.remove(this);
    }
  }

  private final Resources resources;
  private final Arena arena;
  private final List<Watch> watches = new ArrayList<>();
  private final int wakeDescriptor;
  private final long one;
  private final long timeout;
  private Watch[] polled = new Watch[0];
  private long pollFds;
  private int pollFdCapacity;
  private boolean changed;
  private boolean closed;

  public static Poller open() {
    return Resources.build(Poller::new);
  }

  private Poller(Resources resources) {
    this.resources = resources;
    arena = resources.arena();
    timeout = Timespec.TYPE.allocate(arena);
    one = arena.allocate(Long.BYTES, Long.BYTES).address();
    Memory.putLong(one, 1);
    long drained = arena.allocate(Long.BYTES, Long.BYTES).address();
    int eventFd =
        (int)
            Libc.require(Libc.EVENTFD.call(0, Libc.O_NONBLOCK | Libc.O_CLOEXEC), "make an eventfd");
    wakeDescriptor = eventFd;
    resources.onClose(() -> Libc.CLOSE.call(eventFd));
    watch(eventFd, () -> Syscalls.read(eventFd, drained, Long.BYTES));
  }

  /** Runs the action in each {@link #poll} that finds the descriptor readable or hung up. */
  public Watch watch(int descriptor, Runnable onReadable) {
    Watch watch = new Watch(descriptor, onReadable);
    watches.add(watch);
    changed = true;
    return watch;
  }

  @Override
  public int poll(long timeoutNanos) {
    if (changed) {
      rebuild();
    }
    Memory.putLong(timeout + Timespec.SECONDS, timeoutNanos / NANOS_PER_SECOND);
    Memory.putLong(timeout + Timespec.NANOS, timeoutNanos % NANOS_PER_SECOND);
    int ready = Syscalls.ppoll(pollFds, polled.length, timeout);
    // A failure is EINTR, and the caller's loop is the retry.
    for (int i = 0; ready > 0 && i < polled.length; i++) {
      if (!polled[i].closed && Memory.getUnsignedShort(pollFd(i) + PollFd.REVENTS) != 0) {
        polled[i].onReadable.run();
      }
    }
    return Math.max(ready, 0);
  }

  /** It locks, since a closed descriptor's number is reused. */
  @Override
  public synchronized void wake() {
    if (!closed) {
      Syscalls.write(wakeDescriptor, one, Long.BYTES);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    resources.close();
  }

  private void rebuild() {
    changed = false;
    polled = watches.toArray(Watch[]::new);
    if (polled.length > pollFdCapacity) {
      pollFdCapacity = polled.length * 2;
      pollFds = PollFd.TYPE.allocate(arena, pollFdCapacity);
    }
    for (int i = 0; i < polled.length; i++) {
      Memory.putInt(pollFd(i) + PollFd.FD, polled[i].descriptor);
      Memory.putShort(pollFd(i) + PollFd.EVENTS, Libc.POLLIN);
    }
  }

  private long pollFd(int index) {
    return pollFds + (long) index * PollFd.TYPE.bytes();
  }
}
