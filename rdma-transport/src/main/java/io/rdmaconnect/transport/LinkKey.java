package io.rdmaconnect.transport;

import static io.rdmaconnect.common.config.Rule.integer;
import static io.rdmaconnect.common.config.Rule.oneOf;

import io.rdmaconnect.common.config.ConfigKey;
import io.rdmaconnect.common.config.ConfigKey.Importance;
import io.rdmaconnect.common.config.Declared;
import io.rdmaconnect.common.config.Rule;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The config keys of a link, for the connectors, the command line and the reference. */
public enum LinkKey implements Declared {
  TRANSPORT(
      Group.LINK.key("rdma.transport", oneOf("rc", "ud", "shm", "udp"), "rc"),
      "What carries the bytes: rc (reliable verbs), ud (datagram verbs), shm (shared memory, for a"
          + " peer on this host) or udp (kernel sockets, for a peer with no adapter). VILLASnode: rdma_transport_mode."),
  PROTOCOL(
      Group.LINK.key("rdma.protocol", oneOf("auto", "send", "ring", "table"), "auto"),
      "send is one SEND a record, as VILLASnode speaks. ring is acknowledged RDMA WRITEs. table"
          + " keeps each key's newest value in the peer's memory, and is for the sink. auto is send"
          + " on ud and udp, and ring on shm; on rc it is send for the source and ring for the sink."),
  LISTEN(
      Group.LINK.key("rdma.listen", Rule.any(Rule.Type.LIST), ""),
      "Addresses to listen on, spread over the tasks: host:port, [IPv6]:port, interface:port or"
          + " CIDR:port, or on shm a Unix socket's path. VILLASnode: in.address."),
  CONNECT(
      Group.LINK.key("rdma.connect", Rule.any(Rule.Type.LIST), ""),
      "Addresses to dial, spread over the tasks. A receiver dials all of its share; a sender tries"
          + " them in turn. With rdma.listen as well, the link listens once nobody has answered."
          + " VILLASnode: out.address, use_fallback."),
  MULTICAST_GROUP(
      Group.LINK.key("rdma.multicast.group", Rule.any(Rule.Type.TEXT), ""),
      "A multicast group to join or to send to: address:port on udp, and an address alone on ud, where all links on that address share their frames. rdma.listen picks the interface, and needs no port."),
  DUPLEX_NAME(
      Group.LINK.key("rdma.duplex.name", Rule.any(Rule.Type.TEXT), ""),
      "A source and a sink on one worker that give the same name and addresses share one rc connection on send, for a VILLASnode node that both reads and writes."),
  STREAM_NAME(
      Group.LINK.key("rdma.stream.name", Rule.any(Rule.Type.TEXT), ""),
      "The name that a ring sender gives its receiver. Without one, the receiver uses the sender's"
          + " IP address.",
      Direction.OUTBOUND),
  RESOLVE_TIMEOUT_MS(
      Group.LINK.key("rdma.resolve.timeout.ms", integer(1, 600_000), "2000"),
      "How long to resolve a dialled address, and again its route. VILLASnode: resolution_timeout."),
  RECONNECT_BACKOFF_MS(
      Group.LINK.key("rdma.reconnect.backoff.ms", integer(1, 600_000), "50"),
      "The first wait after a failed dial or bind. It doubles with each failure."),
  RECONNECT_BACKOFF_MAX_MS(
      Group.LINK.key("rdma.reconnect.backoff.max.ms", integer(1, 600_000), "2000"),
      "The longest wait between two dials or binds."),
  PEER_TIMEOUT_MS(
      Group.LINK.key("rdma.peer.timeout.ms", integer(200, 3_600_000), "10000"),
      "A ring or table peer that is silent this long is disconnected; heartbeats come four times as"
          + " often. On send, a silent rc sender is probed, an rc receiver that does not answer is dialled again, and a silent ud or udp peer is forgotten."),

  ALLOWED_PEERS(
      Group.GUARDS.key("rdma.allowed.peers", Rule.any(Rule.Type.LIST), ""),
      "IP addresses and CIDR blocks that may connect. Empty allows all."),
  ALLOWED_STREAMS(
      Group.GUARDS.key("rdma.allowed.streams", Rule.any(Rule.Type.LIST), ""),
      "Stream names that may connect, in which * stands for any text and ? for one character. Empty"
          + " allows all. On send, a stream's name is its sender's IP address.",
      Direction.INBOUND),
  MAX_PEERS(
      Group.GUARDS.key("rdma.max.peers", integer(1, 4096), "128"),
      "The most peers that one task serves at once.",
      Direction.INBOUND),
  MAX_RECORD_BYTES(
      Group.GUARDS.key("rdma.max.record.bytes", integer(1, 1 << 30), null),
      "The largest record: key, value and headers together. Unset, it is 16 MiB on a ring, 65507 on udp, and else 4096"
          + " on send, where it sizes each buffer. A ud frame must also fit the port's MTU."),
  HANDSHAKE_TIMEOUT_MS(
      Group.GUARDS.key("rdma.handshake.timeout.ms", integer(100, 600_000), "10000"),
      "How long a peer may take to connect and introduce itself."),
  SHM_ACCESS(
      Group.GUARDS.key("rdma.shm.access", oneOf("owner", "group", "all"), "owner"),
      "Who may open the Unix socket that this link listens on."),

  OVERLOAD(
      Group.FLOW.key("overload", oneOf("auto", "block", "drop"), "auto"),
      "What happens when the buffer is full. block holds the sender back; drop drops and counts."
          + " auto blocks a ring, and drops on send, where blocking would break the peer.",
      Direction.INBOUND),
  BUFFER_BYTES(
      Group.FLOW.key("rdma.buffer.bytes", integer(1 << 20, 1 << 30), "16777216"),
      "Heap memory between the link and its user. A sender keeps its unacknowledged records here."),
  RING_BYTES(
      Group.FLOW.key("rdma.ring.bytes", integer(4096, 1 << 28), "1048576"),
      "The size of each peer's ring, a power of two. On rc it is locked memory at both ends. A"
          + " record larger than a quarter of it is fetched with RDMA READ.",
      Direction.INBOUND),
  TABLE_SLOTS(
      Group.FLOW.key("rdma.table.slots", integer(1, 1 << 20), "1024"),
      "How many keys a table's reader makes room for.",
      Direction.INBOUND),
  TABLE_SLOT_BYTES(
      Group.FLOW.key("rdma.table.slot.bytes", integer(64, 1 << 20), "1024"),
      "The size of a table's slot, a multiple of 64. It holds a 32-byte header, a key and a value.",
      Direction.INBOUND),
  START_DELAY_MS(
      Group.FLOW.key("rdma.send.start.delay.ms", integer(0, 600_000), "0"),
      "How long to wait after connecting before the first record. VILLASnode posts its receives"
          + " late, and needs about 1000.",
      Direction.OUTBOUND),
  RATE_LIMIT(
      Group.FLOW.key("rdma.send.rate.limit", Rule.decimal(0, 1_000_000_000), "0"),
      "The most records a second. 0 is no limit.",
      Direction.OUTBOUND),
  REPLAY_SPEED(
      Group.FLOW.key("replay.speed", Rule.decimal(0, 1_000_000), "0"),
      "Sends records at this multiple of the pace of their timestamps: 1 is as recorded. 0 sends"
          + " them at once. Where the timestamps step back, or ahead by ten minutes, it paces on from there.",
      Direction.OUTBOUND),
  IDLE_STRATEGY(
      Group.FLOW.key("rdma.idle.strategy", oneOf("backoff", "spin", "sleep"), "backoff"),
      "What the link's thread does with no work. backoff spins, yields, then sleeps until the"
          + " device wakes it. As a ring's receiver on shm it first polls for 2 ms between short sleeps, which spares the sender a system call. spin keeps a core busy, for the lowest latency. sleep sleeps at once."),

  MAX_SEND_WRS(
      Group.QUEUES.key("rdma.qp.max.send.wrs", integer(2, 32_768), null),
      "The depth of the send queue; at least 16 on a ring or table. Unset, it is 128, but 2 for a receiver on send, which sends only probes. VILLASnode: out.max_wrs."),
  MAX_RECV_WRS(
      Group.QUEUES.key("rdma.qp.max.recv.wrs", integer(1, 32_768), null),
      "The depth of the receive queue; at least 16 on a ring or table. Unset, it is 512 for a"
          + " receiver on send, and else 64. VILLASnode: in.max_wrs."),
  SEND_CQ_SIZE(
      Group.QUEUES.key("rdma.cq.send.size", integer(1, 1 << 22), null),
      "The size of the send completion queue. It is raised to the send queue's depth, since an"
          + " overrun is fatal. VILLASnode: out.cq_size."),
  RECV_CQ_SIZE(
      Group.QUEUES.key("rdma.cq.recv.size", integer(1, 1 << 22), null),
      "The size of the receive completion queue. It is raised to the receive queue's depth."
          + " VILLASnode: in.cq_size."),
  INLINE_ENABLED(
      Group.QUEUES.key("rdma.inline.enabled", Rule.flag(), "true"),
      "Whether short messages travel inside the work request. VILLASnode: send_inline."),
  INLINE_MAX_BYTES(
      Group.QUEUES.key("rdma.inline.max.bytes", integer(0, 4096), null),
      "The longest inline message, lowered to what the device gives. Unset, it is the most that the"
          + " device gives. VILLASnode: max_inline_data."),
  SIGNAL_INTERVAL(
      Group.QUEUES.key("rdma.signal.interval", integer(1, 32_768), null),
      "Every Nth send asks for a completion. Unset, it is half the send queue. VILLASnode:"
          + " periodic_signaling."),
  RECV_LOW_WATERMARK(
      Group.QUEUES.key("rdma.recv.low.watermark", integer(0, 32_767), null),
      "Used receives are posted again, in one call, when this many are left. Unset, it is three"
          + " quarters of the receive queue. VILLASnode: buffer_subtraction does this job."),
  BATCH_SIZE(
      Group.QUEUES.key("rdma.batch.size", integer(1, 4096), "64"),
      "The most work requests in one post, and completions in one poll. VILLASnode: vectorize."),
  SRQ_ENABLED(
      Group.QUEUES.key("rdma.srq.enabled", Rule.flag(), "true"),
      "Whether all rc peers on send share one pool of receives. A ring peer always has its own,"
          + " since its credit promises them.",
      Direction.INBOUND),
  RETRY_COUNT(
      Group.QUEUES.key("rdma.qp.retry.count", integer(0, 7), "7"),
      "How often this side sends a packet with no answer again, whatever the peer asks. A sender on send uses at most 6, since 7 is for ever on Soft-RoCE."),
  RNR_RETRY_COUNT(
      Group.QUEUES.key("rdma.qp.rnr.retry.count", integer(0, 7), "7"),
      "How often this side sends again when the peer has no receive posted. The peer is asked to do the same. 7 is for ever."),
  ACK_TIMEOUT(
      Group.QUEUES.key("rdma.qp.ack.timeout", integer(1, 31), null),
      "The wait for an answer to a packet, as N in 4.096 microseconds times 2 to the N. Unset, the route decides, but a sender on send shortens it until its retries fit rdma.peer.timeout.ms."),
  MIN_RNR_TIMER(
      Group.QUEUES.key("rdma.qp.min.rnr.timer", integer(0, 31), "12"),
      "How long the peer waits after finding no receive posted, as InfiniBand's code: 1 is 0.01 ms,"
          + " 12 is 0.64 ms, 31 is 491 ms and 0 is 655 ms. Intel's adapters ignore it."),
  TYPE_OF_SERVICE(
      Group.QUEUES.key("rdma.qp.tos", integer(0, 255), null),
      "The IP type of service of what this side sends, which picks the traffic class on RoCE. A dialler asks its peer for the same, and a listener warns if its peer differs. Unset, the dialler or the system decides."),
  READ_DEPTH(
      Group.QUEUES.key("rdma.qp.read.depth", integer(1, 255), "4"),
      "How many RDMA READs the queue pair of a ring allows in flight, lowered to what both devices give."),

  UDP_RECEIVE_BUFFER_BYTES(
      Group.LINK.key("rdma.udp.receive.buffer.bytes", integer(1 << 16, 1 << 29), "4194304"),
      "On udp, the kernel's buffer for each socket. The kernel grants at most net.core.rmem_max, and the link says so if that is less.",
      Direction.INBOUND),
  UDP_BIND(
      Group.LINK.key("rdma.udp.bind", Rule.any(Rule.Type.TEXT), ""),
      "On udp, the local host:port to send from, for a peer that checks it. It may be the rdma.listen of a source on the same worker. Empty is any port.",
      Direction.OUTBOUND),
  UDP_MULTICAST_TTL(
      Group.LINK.key("rdma.udp.multicast.ttl", integer(0, 255), "1"),
      "On udp, how far multicast datagrams go: 0 is this host, 1 is this network, and each step more crosses a router.",
      Direction.OUTBOUND);

  /** The part of the reference in which a key stands. */
  public enum Group {
    LINK,
    GUARDS,
    FLOW,
    QUEUES;

    private ConfigKey key(String key, Rule rule, @Nullable String defaultValue) {
      String heading = name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
      Importance usual = this == QUEUES ? Importance.LOW : Importance.MEDIUM;
      boolean isEssential = key.matches("rdma[.](transport|protocol|listen|connect)");
      return new ConfigKey(
          key, rule, defaultValue, heading, isEssential ? Importance.HIGH : usual, "");
    }
  }

  /** The kind of text that a key takes. */
  public enum Type {
    TEXT,
    LIST,
    INTEGER,
    DECIMAL,
    BOOLEAN
  }

  /**
   * What a key takes.
   *
   * @param fallback the default as text, or null where it follows from other keys or the device
   * @param choices the words allowed, or empty where any text is
   * @param min the least number allowed
   * @param max the greatest number allowed
   */
  public record Value(
      Type type, @Nullable String fallback, List<String> choices, double min, double max) {}

  @SuppressWarnings("ImmutableEnumChecker") // A declaration never changes.
  private final ConfigKey declaration;

  private final @Nullable Direction only;

  LinkKey(ConfigKey key, String help) {
    this(key, help, null);
  }

  LinkKey(ConfigKey key, String help, @Nullable Direction only) {
    this.declaration = key.withHelp(help);
    this.only = only;
  }

  public static Optional<LinkKey> named(String key) {
    return Arrays.stream(values()).filter(each -> each.key().equals(key)).findFirst();
  }

  @Override
  public ConfigKey declaration() {
    return declaration;
  }

  /** The key as users write it. */
  public String key() {
    return declaration.name();
  }

  public Group group() {
    return Group.valueOf(declaration.group().toUpperCase(Locale.ROOT));
  }

  public Value value() {
    Rule rule = declaration.rule();
    return new Value(
        Type.valueOf(rule.type().name()),
        declaration.defaultValue(),
        rule.choices(),
        (double) rule.min(),
        (double) rule.max());
  }

  public String help() {
    return declaration.help();
  }

  public boolean appliesTo(Direction direction) {
    return only == null || only == direction;
  }
}
