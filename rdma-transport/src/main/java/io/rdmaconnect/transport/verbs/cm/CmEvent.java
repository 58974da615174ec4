package io.rdmaconnect.transport.verbs.cm;

import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.verbs.ffi.Structs.AhAttr;
import io.rdmaconnect.transport.verbs.ffi.Structs.Event;
import java.util.Arrays;

/**
 * A copy of an rdma_cm event, whose own memory is freed when it is acknowledged.
 *
 * @param readsToAnswer on RC, how many READs the peer wants to have in flight here
 * @param readsToStart on RC, how many the peer can answer
 * @param destination on UD, where to send
 */
@SuppressWarnings("ArrayRecordComponent")
public record CmEvent(
    int type,
    int status,
    long id,
    long listenerId,
    byte[] privateData,
    int readsToAnswer,
    int readsToStart,
    Destination destination) {

  /** A UD queue pair or group, with the {@code ibv_ah_attr} that leads to it. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Destination(byte[] path, int queuePair, int queueKey) {
    /** Whether both are one queue pair on one port. A host that restarts may get another LID. */
    public boolean isSameAs(Destination other) {
      return queuePair == other.queuePair
          && isSameIn(other, AhAttr.DGID, 16)
          && isSameIn(other, AhAttr.DLID, 2);
    }

    private boolean isSameIn(Destination other, int offset, int bytes) {
      return Arrays.equals(path, offset, offset + bytes, other.path, offset, offset + bytes);
    }
  }

  public static CmEvent copyOf(long event) {
    int type = Memory.getInt(event + Event.EVENT);
    long data = Memory.getLong(event + Event.PRIVATE_DATA);
    int length = data == 0 ? 0 : Memory.getUnsignedByte(event + Event.PRIVATE_DATA_LEN);
    return new CmEvent(
        type,
        Memory.getInt(event + Event.STATUS),
        Memory.getLong(event + Event.ID),
        Memory.getLong(event + Event.LISTEN_ID),
        Memory.getBytes(data, length),
        Memory.getUnsignedByte(event + Event.RESPONDER_RESOURCES),
        Memory.getUnsignedByte(event + Event.INITIATOR_DEPTH),
        new Destination(
            Memory.getBytes(event + Event.AH_ATTR, AhAttr.TYPE.bytes()),
            Memory.getInt(event + Event.QP_NUM),
            Memory.getInt(event + Event.QKEY)));
  }
}
