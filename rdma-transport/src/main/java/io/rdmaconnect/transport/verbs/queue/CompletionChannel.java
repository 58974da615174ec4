package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Libc;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Device;
import io.rdmaconnect.transport.verbs.ffi.FastPath;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Structs.CompChannel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The descriptor through which armed completion queues wake a sleeping link. */
public final class CompletionChannel {
  private final MemorySegment getEvent = Ibv.LIBRARY.symbol("ibv_get_cq_event");
  private final MemorySegment acknowledgeEvents = Ibv.LIBRARY.symbol("ibv_ack_cq_events");
  private final List<CompletionQueue> queues = new ArrayList<>();
  private final Device device;
  private final long channel;
  private final long results;

  public CompletionChannel(Resources owner, Arena arena, Device device, Poller poller) {
    this.device = device;
    long made =
        Check.pointer(Ibv.CREATE_COMP_CHANNEL.call(device.context()), "make a completion channel");
    owner.onClose(() -> destroy(made));
    channel = made;
    results = arena.allocate(2L * Long.BYTES, Long.BYTES).address();
    int descriptor = Memory.getInt(channel + CompChannel.FD);
    Libc.makeNonBlocking(descriptor);
    owner.own(poller.watch(descriptor, this::takeEvent));
  }

  public CompletionQueue createQueue(Resources owner, Arena arena, int size, int batchSize) {
    var queue = new CompletionQueue(owner, arena, device, channel, size, batchSize);
    queues.add(queue);
    return queue;
  }

  private static void destroy(long channel) {
    long result = Ibv.DESTROY_COMP_CHANNEL.call(channel);
    if (result == Errno.EBUSY) {
      // libibverbs counts a removed adapter's queues for ever, and so would keep the descriptor.
      Libc.CLOSE.call(Memory.getInt(channel + CompChannel.FD));
    } else {
      Check.freed(result, "a completion channel");
    }
  }

  private void takeEvent() {
    if (FastPath.call(getEvent, channel, results, results + Long.BYTES) != 0) {
      return;
    }
    long cq = Memory.getLong(results);
    // Destroying a queue waits for ever for an event that is not acknowledged.
    FastPath.acknowledgeCqEvent(acknowledgeEvents, cq);
    for (int i = 0; i < queues.size(); i++) {
      if (queues.get(i).address() == cq) {
        queues.get(i).fired();
      }
    }
  }
}
