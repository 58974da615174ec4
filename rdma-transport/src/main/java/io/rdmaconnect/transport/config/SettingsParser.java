package io.rdmaconnect.transport.config;

import io.rdmaconnect.common.config.ConfigValues;
import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Cidr;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.SettingsException;
import io.rdmaconnect.transport.Transport;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes {@link LinkSettings} from keys, and holds the rules that span two or more of them. */
public final class SettingsParser {
  private static final int MIN_RING_QUEUE_DEPTH = 16;
  private static final int MAX_STREAM_NAME_BYTES = 255;
  private static final int LONGEST_IPV4_DATAGRAM = 65_507;
  private static final long MAX_TABLE_BYTES = 1 << 28;

  private final Map<String, String> config = new HashMap<>();
  private final ConfigValues keys = new ConfigValues(config);
  private final Direction direction;

  public SettingsParser(Map<String, String> given, Direction direction) {
    this.direction = direction;
    for (LinkKey key : LinkKey.values()) {
      String value = given.get(key.key());
      if (value != null && key.appliesTo(direction)) {
        config.put(key.key(), value);
      }
    }
  }

  public LinkSettings parse(Protocol usualProtocol) {
    Transport transport = transport();
    Protocol protocol = protocol(transport, usualProtocol);
    var settings =
        new LinkSettings(
            transport,
            protocol,
            addresses(transport),
            streamName(),
            timeouts(),
            guards(transport, protocol),
            flow(transport, protocol),
            queues(protocol),
            tuning(),
            udp(transport));
    if (!keys.faults().isEmpty()) {
      Map<LinkKey, String> faults = new EnumMap<>(LinkKey.class);
      keys.faults().forEach((key, fault) -> faults.put(LinkKey.named(key).orElseThrow(), fault));
      throw new SettingsException(faults);
    }
    return settings;
  }

  private Transport transport() {
    switch (config.getOrDefault(LinkKey.TRANSPORT.key(), "").strip().toLowerCase(Locale.ROOT)) {
      case "uc" ->
          keys.fault(
              LinkKey.TRANSPORT, "UC is not supported, since rdma_cm lacks it. Use rc or ud.");
      case "tcp" ->
          keys.fault(
              LinkKey.TRANSPORT,
              "TCP is not supported. With no adapter, use udp, shm on one host, or Soft-RoCE with rc.");
      default -> {}
    }
    return keys.choice(LinkKey.TRANSPORT, Transport.class);
  }

  private Protocol protocol(Transport transport, Protocol usual) {
    Protocol protocol = Protocol.resolve(config, usual);
    if (keys.isFaulty(LinkKey.PROTOCOL)) {
      return protocol;
    }
    if (transport == Transport.UD && protocol != Protocol.SEND) {
      keys.fault(LinkKey.PROTOCOL, "ud cannot write to a peer's memory. Use send, or rc.");
    } else if (transport == Transport.UDP && protocol != Protocol.SEND) {
      keys.fault(
          LinkKey.PROTOCOL,
          "udp cannot write to a peer's memory. Use rdma.protocol=send, or for a ring or table rdma.transport=rc or shm.");
    } else if (transport == Transport.SHM && protocol == Protocol.SEND) {
      keys.fault(LinkKey.PROTOCOL, "shm has no send protocol. Use ring, or rc.");
    }
    return protocol;
  }

  private LinkSettings.Addresses addresses(Transport transport) {
    List<Address> listen = addressList(LinkKey.LISTEN, transport);
    List<Address> connect = addressList(LinkKey.CONNECT, transport);
    Address.Network group = multicastGroup(transport);
    boolean listens = !keys.text(LinkKey.LISTEN).replace(",", "").isBlank();
    boolean dials = !keys.text(LinkKey.CONNECT).replace(",", "").isBlank();
    if (connect.stream().anyMatch(each -> each instanceof Address.Network at && at.isBlock())) {
      keys.fault(LinkKey.CONNECT, "A CIDR block cannot be dialled. Give the peer's own address.");
    }
    if (!keys.text(LinkKey.MULTICAST_GROUP).isEmpty()) {
      if (dials) {
        keys.fault(LinkKey.CONNECT, "A multicast link dials nobody. Remove rdma.connect.");
      }
      if (listen.size() > 1) {
        keys.fault(LinkKey.LISTEN, "A group is joined on one interface. Give one address.");
      }
    } else if (!listens && !dials) {
      keys.fault(
          LinkKey.LISTEN,
          "The link has no address. Set rdma.listen or rdma.connect, for example to "
              + (transport == Transport.SHM ? "/run/rdma/rig.sock." : "192.0.2.1:1337."));
    } else if (hasDatagrams(transport) && direction == Direction.INBOUND && dials) {
      keys.fault(
          LinkKey.CONNECT,
          "On %s the sender dials. Use rdma.listen alone.".formatted(nameOf(transport)));
    } else if (transport == Transport.UDP && direction == Direction.OUTBOUND && listens) {
      keys.fault(
          LinkKey.LISTEN,
          "On udp the sender dials. Use rdma.connect, and rdma.udp.bind to send from a fixed port.");
    } else if (transport == Transport.UD && direction == Direction.OUTBOUND && listens) {
      keys.fault(LinkKey.LISTEN, "On ud the sender dials. Use rdma.connect alone.");
    }
    return new LinkSettings.Addresses(listen, connect, group);
  }

  private List<Address> addressList(LinkKey key, Transport transport) {
    if (keys.isFaulty(LinkKey.TRANSPORT)) {
      return List.of();
    }
    List<Address> addresses =
        keys.list(key, transport == Transport.SHM ? Address.Socket::new : Address.Network::parse);
    if (Set.copyOf(addresses).size() < addresses.size()) {
      keys.fault(key, "An address stands twice. Give each once.");
    }
    if (transport == Transport.UDP && addresses.stream().anyMatch(SettingsParser::isGroup)) {
      keys.fault(key, "That is a multicast address. Give it as rdma.multicast.group.");
    }
    return addresses;
  }

  private Address.@Nullable Network multicastGroup(Transport transport) {
    List<Address.Network> groups = keys.list(LinkKey.MULTICAST_GROUP, SettingsParser::group);
    if (groups.isEmpty()) {
      return null;
    }
    if (groups.size() > 1) {
      keys.fault(LinkKey.MULTICAST_GROUP, "A link joins one group. Use a connector for each.");
    } else if (!hasDatagrams(transport)) {
      keys.fault(
          LinkKey.MULTICAST_GROUP, "Multicast needs datagrams. Set rdma.transport=ud or udp.");
    }
    return groups.getFirst();
  }

  private static Address.Network group(String text) {
    Address.Network group = Address.Network.parse(text);
    if (group.isBlock() || !Cidr.parse(group.host()).network().isMulticastAddress()) {
      throw new IllegalArgumentException(
          group.host() + " is no multicast address. Use one in 224.0.0.0/4 or ff00::/8.");
    }
    return group;
  }

  private static boolean isGroup(Address address) {
    return address instanceof Address.Network at
        && at.isNumeric()
        && Cidr.parse(at.host()).network().isMulticastAddress();
  }

  private static boolean hasDatagrams(Transport transport) {
    return transport == Transport.UD || transport == Transport.UDP;
  }

  private static String nameOf(Transport transport) {
    return transport.name().toLowerCase(Locale.ROOT);
  }

  private LinkSettings.Udp udp(Transport transport) {
    List<Address.Network> bind = keys.list(LinkKey.UDP_BIND, Address.Network::parse);
    if (bind.size() > 1 || bind.stream().anyMatch(SettingsParser::isGroup)) {
      keys.fault(LinkKey.UDP_BIND, "A link sends from one address of this host. Give one.");
    } else if (!bind.isEmpty() && transport != Transport.UDP) {
      keys.fault(
          LinkKey.UDP_BIND, "Only udp sends from a port. Remove this, or set rdma.transport=udp.");
    }
    return new LinkSettings.Udp(
        keys.number(LinkKey.UDP_RECEIVE_BUFFER_BYTES),
        bind.isEmpty() ? null : bind.getFirst(),
        keys.number(LinkKey.UDP_MULTICAST_TTL));
  }

  private String streamName() {
    String name = keys.text(LinkKey.STREAM_NAME);
    if (name.getBytes(StandardCharsets.UTF_8).length > MAX_STREAM_NAME_BYTES
        || name.chars().anyMatch(Character::isISOControl)) {
      keys.fault(
          LinkKey.STREAM_NAME,
          "A stream's name has at most 255 bytes and no control characters. Choose another.");
    }
    return name;
  }

  private LinkSettings.Timeouts timeouts() {
    return new LinkSettings.Timeouts(
        keys.millis(LinkKey.RESOLVE_TIMEOUT_MS),
        keys.millis(LinkKey.HANDSHAKE_TIMEOUT_MS),
        keys.millis(LinkKey.PEER_TIMEOUT_MS),
        keys.millis(LinkKey.RECONNECT_BACKOFF_MS),
        keys.millis(LinkKey.RECONNECT_BACKOFF_MAX_MS));
  }

  private LinkSettings.Guards guards(Transport transport, Protocol protocol) {
    List<Cidr> allowed = keys.list(LinkKey.ALLOWED_PEERS, Cidr::parse);
    if (transport == Transport.SHM && !allowed.isEmpty()) {
      keys.fault(
          LinkKey.ALLOWED_PEERS, "An shm peer has no IP address. Use rdma.shm.access instead.");
    }
    int usualFrameBytes = transport == Transport.UDP ? LONGEST_IPV4_DATAGRAM : 4096;
    int maxRecordBytes =
        keys.optionalNumber(LinkKey.MAX_RECORD_BYTES)
            .orElse(protocol == Protocol.SEND ? usualFrameBytes : 16 << 20);
    if (protocol == Protocol.SEND && maxRecordBytes > keys.number(LinkKey.BUFFER_BYTES) / 8) {
      keys.fault(
          LinkKey.MAX_RECORD_BYTES,
          "On send a record may take an eighth of rdma.buffer.bytes. Lower this, raise that, or use"
              + " rdma.protocol=ring.");
    }
    int permissions =
        switch (keys.text(LinkKey.SHM_ACCESS)) {
          case "all" -> 0666;
          case "group" -> 0660;
          default -> 0600;
        };
    return new LinkSettings.Guards(
        allowed,
        keys.number(LinkKey.MAX_PEERS),
        maxRecordBytes,
        permissions,
        keys.list(LinkKey.ALLOWED_STREAMS, name -> name));
  }

  private LinkSettings.Flow flow(Transport transport, Protocol protocol) {
    String overload = keys.text(LinkKey.OVERLOAD);
    if (overload.equals("block") && hasDatagrams(transport)) {
      keys.fault(
          LinkKey.OVERLOAD,
          "Nothing can hold a %s sender back. Use drop, or rc.".formatted(nameOf(transport)));
    }
    int ringBytes = keys.number(LinkKey.RING_BYTES);
    if (Integer.bitCount(ringBytes) != 1) {
      keys.fault(
          LinkKey.RING_BYTES,
          ringBytes + " is no power of two. Use " + Integer.highestOneBit(ringBytes) + ".");
    } else if (protocol == Protocol.RING && ringBytes > keys.number(LinkKey.BUFFER_BYTES)) {
      keys.fault(LinkKey.RING_BYTES, "The ring is larger than rdma.buffer.bytes. Raise that too.");
    }
    int slots = keys.number(LinkKey.TABLE_SLOTS);
    int slotBytes = keys.number(LinkKey.TABLE_SLOT_BYTES);
    if (slotBytes % 64 != 0) {
      keys.fault(LinkKey.TABLE_SLOT_BYTES, slotBytes + " is no multiple of 64. Round it up.");
    } else if (2L * slots * slotBytes > MAX_TABLE_BYTES) {
      keys.fault(LinkKey.TABLE_SLOTS, "The table would pass 256 MiB. Use fewer or smaller slots.");
    }
    return new LinkSettings.Flow(
        overload.equals("drop") || (overload.equals("auto") && protocol == Protocol.SEND),
        keys.number(LinkKey.BUFFER_BYTES),
        ringBytes,
        slots,
        slotBytes,
        keys.millis(LinkKey.START_DELAY_MS),
        keys.decimal(LinkKey.RATE_LIMIT),
        keys.decimal(LinkKey.REPLAY_SPEED),
        keys.choice(LinkKey.IDLE_STRATEGY, LinkSettings.Idle.class));
  }

  private LinkSettings.Queues queues(Protocol protocol) {
    boolean takesFrames = protocol == Protocol.SEND && direction == Direction.INBOUND;
    int sends = keys.optionalNumber(LinkKey.MAX_SEND_WRS).orElse(takesFrames ? 2 : 128);
    int receives = keys.optionalNumber(LinkKey.MAX_RECV_WRS).orElse(takesFrames ? 512 : 64);
    if (protocol != Protocol.SEND) {
      requireRingDepth(LinkKey.MAX_SEND_WRS, sends);
      requireRingDepth(LinkKey.MAX_RECV_WRS, receives);
    }
    OptionalInt interval = keys.optionalNumber(LinkKey.SIGNAL_INTERVAL);
    if (interval.orElse(0) > sends && !takesFrames) {
      keys.fault(
          LinkKey.SIGNAL_INTERVAL,
          "The send queue would fill before a send is signalled. Use at most rdma.qp.max.send.wrs, which is %s."
              .formatted(sends));
    }
    OptionalInt watermark = keys.optionalNumber(LinkKey.RECV_LOW_WATERMARK);
    if (watermark.orElse(0) >= receives) {
      keys.fault(
          LinkKey.RECV_LOW_WATERMARK,
          "The watermark must be below rdma.qp.max.recv.wrs, which is " + receives + ".");
    }
    OptionalInt inline = keys.optionalNumber(LinkKey.INLINE_MAX_BYTES);
    return new LinkSettings.Queues(
        sends,
        receives,
        keys.optionalNumber(LinkKey.SEND_CQ_SIZE).orElse(sends),
        keys.optionalNumber(LinkKey.RECV_CQ_SIZE).orElse(receives),
        keys.flag(LinkKey.INLINE_ENABLED) ? inline : OptionalInt.of(0),
        interval,
        watermark,
        keys.number(LinkKey.BATCH_SIZE),
        keys.flag(LinkKey.SRQ_ENABLED));
  }

  private void requireRingDepth(LinkKey key, int depth) {
    if (depth < MIN_RING_QUEUE_DEPTH) {
      keys.fault(key, "Control messages need their own places in the queue. Use at least 16.");
    }
  }

  private LinkSettings.QueuePairTuning tuning() {
    return new LinkSettings.QueuePairTuning(
        keys.number(LinkKey.RETRY_COUNT),
        keys.number(LinkKey.RNR_RETRY_COUNT),
        keys.optionalNumber(LinkKey.ACK_TIMEOUT),
        keys.number(LinkKey.MIN_RNR_TIMER),
        keys.optionalNumber(LinkKey.TYPE_OF_SERVICE),
        keys.number(LinkKey.READ_DEPTH));
  }
}
