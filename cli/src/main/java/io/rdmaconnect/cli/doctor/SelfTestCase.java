package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** One protocol's part of the self-test. Both ends make its records from their numbers alone. */
enum SelfTestCase {
  SEND_RC(0, "send on rc", "rc", "send", 1000, 4096),
  SEND_UD(1, "send on ud", "ud", "send", 200, 1024),
  MULTICAST(2, "multicast", "ud", "send", 200, 1024),
  RING(3, "ring", "rc", "ring", 1000, 4096),
  TABLE(4, "table", "rc", "table", 64, 200);

  /** In the range that is scoped to one site. */
  static final String GROUP = "239.255.74.71";

  /**
   * Above a quarter of the ring, so the receiver fetches it with RDMA READ, in several fragments.
   */
  private static final int LARGE_RECORD_BYTES = 600_000;

  /** Its place among the ports and the verdicts. */
final int index;

final String title;
  final int records;
  private final String transport;
  private final String protocol;
  private final int mostBytes;

  SelfTestCase(int index, String title, String transport, String protocol, int records, int mostBytes) {
this.index = index;
    this.title = title;
    this.transport = transport;
    this.protocol = protocol;
    this.records = records;
    this.mostBytes = mostBytes;
  }

  boolean mayLose() {
    return transport.equals("ud");
  }

  /** Its first four bytes are its number. */
  byte[] record(int number) {
    var random = new SplittableRandom(number * 31L + index);
    boolean large = this == RING && number % 400 == 399;
    byte[] value =
        new byte[large ? LARGE_RECORD_BYTES : random.nextInt(Integer.BYTES, mostBytes + 1)];
    random.nextBytes(value);
    return ByteBuffer.wrap(value).putInt(number).array();
  }

  /**
   * One end's settings. Its queues are small, so that all cases fit 8 MiB of locked memory
   * together.
   *
   * @param receiver the receiving host, and the first of the self-test's ports
   * @param own this end's address, which picks a group's interface
   */
  LinkSettings settings(
      Direction direction, Address.Network receiver, String own, Map<String, String> given) {
    Map<String, String> keys = new HashMap<>();
    keys.put(LinkKey.MAX_RECV_WRS.key(), mayLose() ? Integer.toString(records) : "64");
    keys.put(LinkKey.MAX_SEND_WRS.key(), "32");
    keys.put(LinkKey.RING_BYTES.key(), "131072");
    keys.put(LinkKey.BUFFER_BYTES.key(), "4194304");
    keys.put(LinkKey.TABLE_SLOTS.key(), "128");
    keys.put(LinkKey.TABLE_SLOT_BYTES.key(), "256");
    keys.putAll(given);
    keys.put(LinkKey.TRANSPORT.key(), transport);
    keys.put(LinkKey.PROTOCOL.key(), protocol);
    if (this == MULTICAST) {
      keys.put(LinkKey.MULTICAST_GROUP.key(), GROUP);
      keys.put(LinkKey.LISTEN.key(), new Address.Network(own, 0).toString());
    } else {
      LinkKey address = direction == Direction.INBOUND ? LinkKey.LISTEN : LinkKey.CONNECT;
      keys.put(
          address.key(),
          new Address.Network(receiver.host(), receiver.port() + index).toString());
    }
    return new CommandConfig(keys).link(direction);
  }
}
