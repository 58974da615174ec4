package io.rdmaconnect.transport.verbs.ffi;

import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.verbs.ffi.Structs.Context;
import io.rdmaconnect.transport.verbs.ffi.Structs.DeviceAttr;
import io.rdmaconnect.transport.verbs.ffi.Structs.PortAttr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An open device and its limits. librdmacm owns the context, and shares it within the process. */
public record Device(
    long context,
    String name,
    int ports,
    int maxQueueDepth,
    int maxSharedQueueDepth,
    int maxCompletions,
    int maxReadsAnswered,
    int maxReadsStarted) {

  /** One port, as it is now. */
  public record Port(int state, int mtuBytes, boolean ethernet) {}

  public static Device of(long context) {
    try (Arena arena = Arena.ofConfined()) {
      long attributes = DeviceAttr.TYPE.allocate(arena);
      Check.result(Ibv.QUERY_DEVICE.call(context, attributes), "query the RDMA device");
      return new Device(
          context,
          Memory.getString(Ibv.GET_DEVICE_NAME.call(Memory.getLong(context + Context.DEVICE))),
          Memory.getUnsignedByte(attributes + DeviceAttr.PHYS_PORT_CNT),
          Memory.getInt(attributes + DeviceAttr.MAX_QP_WR),
          Memory.getInt(attributes + DeviceAttr.MAX_SRQ_WR),
          Memory.getInt(attributes + DeviceAttr.MAX_CQE),
          Memory.getInt(attributes + DeviceAttr.MAX_QP_RD_ATOM),
          Memory.getInt(attributes + DeviceAttr.MAX_QP_INIT_RD_ATOM));
    }
  }

  public Port port(int number) {
    try (Arena arena = Arena.ofConfined()) {
      // Zeroed, since the exported function fills an older, shorter struct.
      long attributes = PortAttr.TYPE.allocate(arena);
      Check.result(Ibv.QUERY_PORT.call(context, number, attributes), "query a port of " + name);
      return new Port(
          Memory.getInt(attributes + PortAttr.STATE),
          128 << Memory.getInt(attributes + PortAttr.ACTIVE_MTU),
          Memory.getUnsignedByte(attributes + PortAttr.LINK_LAYER) == Ibv.IBV_LINK_LAYER_ETHERNET);
    }
  }

  /** One of the provider's functions, by its offset in {@link Context}. */
  public MemorySegment operation(int offset) {
    return MemorySegment.ofAddress(Memory.getLong(context + offset));
  }

  public long allocateProtectionDomain(Resources owner) {
    long domain = Check.pointer(Ibv.ALLOC_PD.call(context), "allocate a protection domain");
    owner.onClose(() -> Check.freed(Ibv.DEALLOC_PD.call(domain), "a protection domain"));
    return domain;
  }
}
