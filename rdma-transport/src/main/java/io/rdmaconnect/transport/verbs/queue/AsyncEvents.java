package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Libc;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.verbs.ffi.Device;
import io.rdmaconnect.transport.verbs.ffi.Devices;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Structs.AsyncEvent;
import io.rdmaconnect.transport.verbs.ffi.Structs.Context;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A device's asynchronous errors. All links of the process share one stream of them, so whichever
 * thread reads an event tells the connection that it is about, which may be another link's.
 */
public final class AsyncEvents {
  private static final Logger LOG = LoggerFactory.getLogger(AsyncEvents.class);
  private static final Set<Subscriber> SUBSCRIBERS = ConcurrentHashMap.newKeySet();

  private record Subscriber(long context, List<Long> queues, Health health) {}

  private AsyncEvents() {}

  /** Reports the failure of the device or of these queues, until the owner is closed. */
  public static void subscribe(
      Resources owner, Poller poller, Device device, List<Long> queues, Health health) {
    var subscriber = new Subscriber(device.context(), queues, health);
    SUBSCRIBERS.add(subscriber);
    owner.onClose(() -> SUBSCRIBERS.remove(subscriber));
    int descriptor = Memory.getInt(device.context() + Context.ASYNC_FD);
    Libc.makeNonBlocking(descriptor);
    owner.own(poller.watch(descriptor, () -> takeEvent(device, health)));
  }

  private static void takeEvent(Device device, Health readersHealth) {
    try (Arena arena = Arena.ofConfined()) {
      long event = AsyncEvent.TYPE.allocate(arena);
      if (Ibv.GET_ASYNC_EVENT.call(device.context(), event) != 0) {
        if (Errno.last() != Errno.EAGAIN && Errno.last() != Errno.EINTR) {
          readersHealth.fail(removed(device.name()));
        }
        return;
      }
      try {
        // Until it is acknowledged, the queue cannot be destroyed nor its address reused.
        dispatch(
            device,
            Memory.getInt(event + AsyncEvent.EVENT_TYPE),
            Memory.getLong(event + AsyncEvent.ELEMENT));
      } finally {
        Ibv.ACK_ASYNC_EVENT.call(event);
      }
    }
  }

  public static LinkException removed(String device) {
    return LinkException.passing(
        "The RDMA device " + device + " was removed or has failed. The link waits for its return.");
  }

  private static void dispatch(Device device, int type, long element) {
    switch (type) {
      case Ibv.IBV_EVENT_PORT_ERR ->
          LOG.warn("{}", Devices.portIsDown(device.name(), (int) element));
      case Ibv.IBV_EVENT_PORT_ACTIVE ->
          LOG.info("Port {} of {} is up.", (int) element, device.name());
      case Ibv.IBV_EVENT_DEVICE_FATAL ->
          SUBSCRIBERS.stream()
              .filter(each -> each.context() == device.context())
              .forEach(each -> each.health().fail(removed(device.name())));
      case Ibv.IBV_EVENT_CQ_ERR,
          Ibv.IBV_EVENT_QP_FATAL,
          Ibv.IBV_EVENT_QP_REQ_ERR,
          Ibv.IBV_EVENT_QP_ACCESS_ERR,
          Ibv.IBV_EVENT_SRQ_ERR -> {
        String what = Memory.getString(Ibv.EVENT_TYPE_STR.call(type));
        var fault =
            LinkException.passing("The device reports '" + what + "'. Check the peer's program.");
        SUBSCRIBERS.stream()
            .filter(each -> each.queues().contains(element))
            .forEach(each -> each.health().fail(fault));
      }
      case Ibv.IBV_EVENT_QP_LAST_WQE_REACHED ->
          SUBSCRIBERS.stream()
              .filter(each -> each.queues().contains(element))
              .forEach(each -> each.health().lastReceiveTaken());
      default -> LOG.debug("{} reports event {}", device.name(), type);
    }
  }
}
