package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Device;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Structs.Context;
import io.rdmaconnect.transport.verbs.ffi.Structs.SrqInitAttr;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A link's shared receive queues, one for each device. Each lives while a connection uses it.
 *
 * <p>Some adapters never hand back a receive that a peer was filling when it died, and nothing
 * shows which one that was. So a queue takes no new peers once so many have left that half of its
 * buffers could be gone.
 */
public final class SharedReceiveQueues {
  /** One device's queue and buffers. */
  public static final class Queue {
    public final long protectionDomain;
    public final ReceivePool pool;
    public final long srq;
    private final Resources resources;
    private int users;
    private int departures;

    private Queue(Resources resources, Device device, QueuePlan plan) {
      this.resources = resources;
      protectionDomain = device.allocateProtectionDomain(resources);
      int depth = Math.min(plan.receiveBuffers(), device.maxSharedQueueDepth());
      pool =
          new ReceivePool(
              resources, protectionDomain, depth, plan.receiveBytes(), plan.asked().lowWatermark());
      long made = create(protectionDomain, depth);
      srq = made;
      if (made != 0) {
        resources.onClose(() -> Check.freed(Ibv.DESTROY_SRQ.call(made), "a shared receive queue"));
        pool.attach(srq, device.operation(Context.POST_SRQ_RECV));
      }
    }

    private static long create(long protectionDomain, int depth) {
      try (Arena arena = Arena.ofConfined()) {
        long attributes = SrqInitAttr.TYPE.allocate(arena);
        Memory.putInt(attributes + SrqInitAttr.MAX_WR, depth);
        Memory.putInt(attributes + SrqInitAttr.MAX_SGE, 1);
        return Ibv.CREATE_SRQ.call(protectionDomain, attributes);
      }
    }
  }

  private final Map<Long, Queue> byContext = new HashMap<>();

  /**
   * The device's queue, which the owner holds until it is closed. It is null if the device makes
   * none: some report a depth for them all the same.
   */
  public @Nullable Queue acquire(Resources owner, Device device, QueuePlan plan) {
    if (device.maxSharedQueueDepth() == 0) {
      return null;
    }
    Queue queue = byContext.get(device.context());
    if (queue == null || 2 * queue.departures >= queue.pool.count()) {
      queue = renew(device, plan, queue);
    }
    if (queue == null) {
      return null;
    }
    Queue held = queue;
    held.users++;
    owner.onClose(
        () -> {
          held.departures++;
          if (--held.users == 0) {
            byContext.remove(device.context(), held);
            held.resources.close();
          }
        });
    return queue;
  }

  /** Makes the device's queue. Failing that, a worn one is better than none. */
  private @Nullable Queue renew(Device device, QueuePlan plan, @Nullable Queue worn) {
    Queue made;
    try {
      made = Resources.build(resources -> new Queue(resources, device, plan));
    } catch (LinkException e) {
      if (worn == null) {
        throw e;
      }
      return worn;
    }
    if (made.srq == 0) {
      made.resources.close();
      return worn;
    }
    byContext.put(device.context(), made);
    return made;
  }
}
