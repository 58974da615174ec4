package io.rdmaconnect.transport.verbs.ffi;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.transport.linux.Libc;
import io.rdmaconnect.transport.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FastPathTest {
  private static final int LONGEST_WAIT_MS = 8000;

  /** The C library's {@code poll} has the arguments of {@code poll_cq}, and can be made to wait. */
  @Test
  void aPollThatWaitsInItsProviderHoldsUpNoGarbageCollection() throws Exception {
    MemorySegment poll = Libc.LIBRARY.symbol("poll");
    long signal = Libc.EVENTFD.call(0, Libc.O_CLOEXEC);
    try (Arena arena = Arena.ofShared()) {
      long watched = Libc.PollFd.TYPE.allocate(arena);
      Memory.putInt(watched + Libc.PollFd.FD, (int) signal);
      Memory.putByte(watched + Libc.PollFd.EVENTS, Libc.POLLIN);
      assertThat(FastPath.pollCq(poll, watched, 1, 0)).isZero();
      var waiting = new FutureTask<>(() -> FastPath.pollCq(poll, watched, 1, LONGEST_WAIT_MS));
      Thread poller = Thread.ofPlatform().start(waiting);
      await().until(() -> waiting.isDone() || isPolling(poller));

      System.gc();
      Libc.LIBRARY.function("eventfd_write", INT, INT, SIZE).call(signal, 1);

      assertThat(waiting.get()).as("descriptors that were ready before the wait ran out").isOne();
    } finally {
      Libc.CLOSE.call(signal);
    }
  }

  private static boolean isPolling(Thread thread) {
    return Stream.of(thread.getStackTrace()).anyMatch(at -> at.getMethodName().equals("pollCq"));
  }
}
