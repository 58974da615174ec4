package io.rdmaconnect.transport.verbs.cm;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Devices;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Rdma;
import io.rdmaconnect.transport.verbs.ffi.Sockaddr;
import io.rdmaconnect.transport.verbs.ffi.Structs;
import io.rdmaconnect.transport.verbs.ffi.Structs.ConnParam;
import io.rdmaconnect.transport.verbs.ffi.Structs.JoinAttr;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An rdma_cm id, which is to RDMA what a socket is to TCP. */
public final class CmId implements AutoCloseable {
  private static final int BACKLOG = 1024;

  /** The kernel's own ENOTSUPP, which the C library has no name for. */
  private static final int NOT_SUPPORTED = 524;

  /** One side's {@code rdma_conn_param}. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Parameters(
      byte[] privateData,
      int readsToAnswer,
      int readsToStart,
      int retryCount,
      int rnrRetryCount,
      int queuePair,
      boolean sharesReceives) {
    /** For UD, which has nothing to agree on. */
    public static Parameters ofDatagrams(byte[] privateData, int queuePair) {
      return new Parameters(privateData, 0, 0, 0, 0, queuePair, false);
    }
  }

  private final long address;
  private final Runnable forget;
  private Consumer<CmEvent> handler = _ -> {};
  private OpenContexts.@Nullable Entry device;
  private boolean closed;

  CmId(long address, Runnable forget) {
    this.address = address;
    this.forget = forget;
    noteDevice();
  }

  public long address() {
    return address;
  }

  public void onEvent(Consumer<CmEvent> newHandler) {
    handler = newHandler;
  }

  void deliver(CmEvent event) {
    noteDevice();
    handler.accept(event);
  }

  /** The device's context, or 0 while the id is tied to none. */
  public long context() {
    return Memory.getLong(address + Structs.Id.VERBS);
  }

  public int port() {
    return Memory.getUnsignedByte(address + Structs.Id.PORT_NUM);
  }

  public long queuePair() {
    return Memory.getLong(address + Structs.Id.QP);
  }

  /** The InfiniBand partition. */
  public int partitionKey() {
    return Memory.getUnsignedShort(address + Structs.Id.PKEY);
  }

  /** The MTU of the route, which the dialler chose. A group and a UD listener have no route. */
  public OptionalInt pathMtuBytes() {
    long path = Memory.getLong(address + Structs.Id.PATH_REC);
    int code = path == 0 ? 0 : Memory.getUnsignedByte(path + Structs.PathRec.MTU);
    return code == 0 ? OptionalInt.empty() : OptionalInt.of(128 << code);
  }

  public boolean isOnIwarp() {
    return context() != 0
        && Memory.getInt(
                Memory.getLong(context() + Structs.Context.DEVICE)
                    + Structs.IbvDevice.TRANSPORT_TYPE)
            == Ibv.IBV_TRANSPORT_IWARP;
  }

  public InetSocketAddress peer() {
    return Sockaddr.read(address + Structs.Id.DST_STORAGE);
  }

  public void setTypeOfService(LinkSettings.QueuePairTuning tuning) {
    setOption(Rdma.RDMA_OPTION_ID_TOS, tuning.typeOfService(), "rdma.qp.tos");
  }

  public void setAckTimeout(LinkSettings.QueuePairTuning tuning) {
    setOption(Rdma.RDMA_OPTION_ID_ACK_TIMEOUT, tuning.ackTimeout(), "rdma.qp.ack.timeout");
  }

  public void bind(InetSocketAddress local) {
    try (Arena arena = Arena.ofConfined()) {
      if (Rdma.BIND_ADDR.call(address, Sockaddr.write(arena, local)) != 0) {
        throw bindFault(Errno.last(), local);
      }
    }
    noteDevice();
  }

  public void listen(InetSocketAddress local) {
    bind(local);
    if (Rdma.LISTEN.call(address, BACKLOG) != 0) {
      throw bindFault(Errno.last(), local);
    }
  }

  /** Returns 0 or {@code errno}. */
  int resolveAddress(InetSocketAddress remote, long timeoutMs) {
    try (Arena arena = Arena.ofConfined()) {
      long result = Rdma.RESOLVE_ADDR.call(address, 0, Sockaddr.write(arena, remote), timeoutMs);
      return result == 0 ? 0 : Errno.last();
    }
  }

  void resolveRoute(long timeoutMs) {
    Check.errno(Rdma.RESOLVE_ROUTE.call(address, timeoutMs), "resolve a route to the peer");
  }

  public void connect(Parameters parameters) {
    try (Arena arena = Arena.ofConfined()) {
      Check.errno(Rdma.CONNECT.call(address, toStruct(arena, parameters)), "connect");
    }
  }

  /** Tells the listener that our queue pair is ready, which completes the connection. */
  public void establish() {
    Check.errno(Rdma.ESTABLISH.call(address), "finish connecting");
  }

  public void accept(Parameters parameters) {
    try (Arena arena = Arena.ofConfined()) {
      Check.errno(Rdma.ACCEPT.call(address, toStruct(arena, parameters)), "accept a peer");
    }
  }

  /** A failure is ignored: it means that the peer has gone, and needs no answer. */
  public void reject(byte[] privateData) {
    try (Arena arena = Arena.ofConfined()) {
      long data = arena.allocateFrom(ValueLayout.JAVA_BYTE, privateData).address();
      Rdma.REJECT.call(address, data, privateData.length);
    }
  }

  public void disconnect() {
    Rdma.DISCONNECT.call(address);
  }

  /** A member that only sends is spared the group's traffic. */
  public void join(InetSocketAddress group, boolean sendOnly) {
    try (Arena arena = Arena.ofConfined()) {
      long join = JoinAttr.TYPE.allocate(arena);
      Memory.putInt(
          join + JoinAttr.COMP_MASK,
          Rdma.RDMA_CM_JOIN_MC_ATTR_ADDRESS | Rdma.RDMA_CM_JOIN_MC_ATTR_JOIN_FLAGS);
      Memory.putInt(
          join + JoinAttr.JOIN_FLAGS,
          sendOnly
              ? Rdma.RDMA_MC_JOIN_FLAG_SENDONLY_FULLMEMBER
              : Rdma.RDMA_MC_JOIN_FLAG_FULLMEMBER);
      Memory.putLong(join + JoinAttr.ADDR, Sockaddr.write(arena, group));
      if (Rdma.JOIN_MULTICAST.call(address, join, 0) != 0) {
        int errno = Errno.last();
        String attempt = "join the multicast group " + group.getAddress().getHostAddress();
        throw errno == NOT_SUPPORTED
            ? LinkException.permanent(
                "Cannot "
                    + attempt
                    + ": Linux has no IPv6 groups on RoCE v2. Use an IPv4 group, such as 239.1.2.3.")
            : Check.failure(errno, attempt);
      }
    }
  }

  public void leave(InetSocketAddress group) {
    try (Arena arena = Arena.ofConfined()) {
      Rdma.LEAVE_MULTICAST.call(address, Sockaddr.write(arena, group));
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      forget.run();
      Rdma.DESTROY_ID.call(address);
      if (device != null) {
        OpenContexts.removeId(device);
      }
    }
  }

  private void noteDevice() {
    if (device == null && context() != 0) {
      device = OpenContexts.addId(context());
    }
  }

  private void setOption(int option, OptionalInt value, String key) {
    if (value.isPresent()) {
      try (Arena arena = Arena.ofConfined()) {
        long cell = arena.allocateFrom(ValueLayout.JAVA_BYTE, (byte) value.getAsInt()).address();
        Check.errno(
            Rdma.SET_OPTION.call(address, Rdma.RDMA_OPTION_ID, option, cell, 1), "set " + key);
      }
    }
  }

  private static long toStruct(Arena arena, Parameters parameters) {
    long struct = ConnParam.TYPE.allocate(arena);
    byte[] data = parameters.privateData();
    if (data.length > 0) {
      long copy = arena.allocateFrom(ValueLayout.JAVA_BYTE, data).address();
      Memory.putLong(struct + ConnParam.PRIVATE_DATA, copy);
      Memory.putByte(struct + ConnParam.PRIVATE_DATA_LEN, data.length);
    }
    Memory.putByte(struct + ConnParam.RESPONDER_RESOURCES, parameters.readsToAnswer());
    Memory.putByte(struct + ConnParam.INITIATOR_DEPTH, parameters.readsToStart());
    Memory.putByte(struct + ConnParam.RETRY_COUNT, parameters.retryCount());
    Memory.putByte(struct + ConnParam.RNR_RETRY_COUNT, parameters.rnrRetryCount());
    Memory.putByte(struct + ConnParam.SRQ, parameters.sharesReceives() ? 1 : 0);
    Memory.putInt(struct + ConnParam.QP_NUM, parameters.queuePair());
    return struct;
  }

  private static LinkException bindFault(int errno, InetSocketAddress local) {
    String attempt = "listen on " + Sockaddr.text(local);
    String why =
        switch (errno) {
          case Errno.EADDRINUSE ->
              "the port is in use by another program or task. Stop that one, or choose another"
                  + " port; `rdma resource show cm_id` names it.";
          case Errno.EADDRNOTAVAIL, Errno.ENODEV, Errno.ENOENT ->
              Devices.downPort(port -> port.addresses().contains(local.getAddress()))
                  .orElse(
                      "that address is on no RDMA device of this host. Use an address that `rdma-connect doctor` lists, or 0.0.0.0.");
          case Errno.EACCES -> "a port below 1024 needs privileges. Choose a higher one.";
          default -> null;
        };
    return why == null
        ? Check.failure(errno, attempt)
        : LinkException.passing("Cannot " + attempt + ": " + why);
  }
}
