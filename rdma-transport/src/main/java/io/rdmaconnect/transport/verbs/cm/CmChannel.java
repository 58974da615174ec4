package io.rdmaconnect.transport.verbs.cm;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Libc;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Devices;
import io.rdmaconnect.transport.verbs.ffi.Rdma;
import io.rdmaconnect.transport.verbs.ffi.Structs.EventChannel;
import java.util.HashMap;
import java.util.Map;

/** A link's rdma_cm event channel. It acknowledges each event, then hands a copy to its id. */
public final class CmChannel implements AutoCloseable {
  private static final int MAX_EVENTS_PER_TURN = 64;

  private final Resources resources;
  private final Map<Long, CmId> ids = new HashMap<>();
  private final long channel;
  private final long result;

  public static CmChannel open(Poller poller) {
    return Resources.build(resources -> new CmChannel(resources, poller));
  }

  private CmChannel(Resources resources, Poller poller) {
    this.resources = resources;
    if (Devices.isForbidden("rdma_cm")) {
      throw LinkException.permanent(
          "Cannot open /dev/infiniband/rdma_cm: permission denied. Give this user read and write"
              + " access to /dev/infiniband; in a container, allow it with --device.");
    }
    long made = Rdma.CREATE_EVENT_CHANNEL.call();
    if (made == 0) {
      int errno = Errno.last();
      throw errno == Errno.EMFILE || errno == Errno.ENOMEM
          ? Check.failure(errno, "open rdma_cm")
          : Devices.none();
    }
    resources.onClose(() -> Rdma.DESTROY_EVENT_CHANNEL.call(made));
    channel = made;
    result = resources.arena().allocate(Long.BYTES, Long.BYTES).address();
    int descriptor = Memory.getInt(channel + EventChannel.FD);
    Libc.makeNonBlocking(descriptor);
    resources.own(poller.watch(descriptor, this::takeEvents));
  }

  public CmId createId(boolean datagram) {
    int portSpace = datagram ? Rdma.RDMA_PS_UDP : Rdma.RDMA_PS_TCP;
    Check.errno(Rdma.CREATE_ID.call(channel, result, 0, portSpace), "make an rdma_cm id");
    return adopt(Memory.getLong(result));
  }

  /** Takes charge of an id, such as the new one that comes with a connection request. */
  public CmId adopt(long address) {
    CmId id = new CmId(address, () -> ids.remove(address));
    ids.put(address, id);
    return id;
  }

  @Override
  public void close() {
    resources.close();
  }

  private void takeEvents() {
    for (int i = 0; i < MAX_EVENTS_PER_TURN && Rdma.GET_CM_EVENT.call(channel, result) == 0; i++) {
      long original = Memory.getLong(result);
      CmEvent event = CmEvent.copyOf(original);
      // Acknowledge first: the handler may destroy the id, which blocks until that is done.
      Rdma.ACK_CM_EVENT.call(original);
      boolean request = event.type() == Rdma.RDMA_CM_EVENT_CONNECT_REQUEST;
      CmId id = ids.get(request ? event.listenerId() : event.id());
      if (id != null) {
        id.deliver(event);
      } else if (request) {
        adopt(event.id()).close();
      }
    }
  }
}
