package io.rdmaconnect.transport;

import io.rdmaconnect.common.Glob;
import io.rdmaconnect.common.config.ConfigValues;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A link's settings, valid once made. {@link LinkKey} says what each means. Make them with {@link
 * #parse}: the components grow with the keys.
 */
public record LinkSettings(
    Transport transport,
    Protocol protocol,
    Addresses addresses,
    String streamName,
    Timeouts timeouts,
    Guards guards,
    Flow flow,
    Queues queues,
    QueuePairTuning tuning,
    Udp udp) {

  /** With the defaults for UDP. */
  public LinkSettings(
      Transport transport,
      Protocol protocol,
      Addresses addresses,
      String streamName,
      Timeouts timeouts,
      Guards guards,
      Flow flow,
      Queues queues,
      QueuePairTuning tuning) {
    this(
        transport,
        protocol,
        addresses,
        streamName,
        timeouts,
        guards,
        flow,
        queues,
        tuning,
        Udp.usual());
  }

  /**
   * Reads the keys that {@link LinkKey} declares for this direction, and passes over all others. It
   * opens nothing and looks nothing up. A null or blank value counts as unset.
   *
   * @param usualProtocol what {@code rdma.protocol=auto} means on {@code rc}
   * @throws SettingsException with every fault
   */
  public static LinkSettings parse(
      Map<String, String> config, Direction direction, Protocol usualProtocol) {
    return TransportProvider.INSTANCE.parse(config, direction, usualProtocol);
  }

  /** The size of a receiver's ring, or of its table, in which each slot holds two copies. */
  public int windowBytes() {
    return switch (protocol) {
      case RING -> flow.ringBytes();
      case TABLE -> 2 * flow.tableSlots() * flow.tableSlotBytes();
      case SEND -> 0;
    };
  }

  /** Where the link listens and dials. */
  public record Addresses(
      List<Address> listen, List<Address> connect, Address.@Nullable Network multicastGroup) {}

  /** The bounds on each wait. */
  public record Timeouts(
      Duration resolve,
      Duration handshake,
      Duration peer,
      Duration firstBackoff,
      Duration longestBackoff) {}

  /** Who may connect, and how much they may send. */
  public record Guards(
      List<Cidr> allowedPeers,
      int maxPeers,
      int maxRecordBytes,
      int socketPermissions,
      List<String> allowedStreams) {
    public Guards(
        List<Cidr> allowedPeers, int maxPeers, int maxRecordBytes, int socketPermissions) {
      this(allowedPeers, maxPeers, maxRecordBytes, socketPermissions, List.of());
    }

    /** Why a stream of this name is refused, or null if it is allowed. */
    public @Nullable String refusalOfStream(String name) {
      return allowedStreams.isEmpty()
              || allowedStreams.stream().anyMatch(glob -> Glob.matches(glob, name))
          ? null
          : "The stream name '%s' is not in rdma.allowed.streams. Check its spelling, or add it there."
              .formatted(name);
    }

    public boolean allows(InetAddress peer) {
      return allowedPeers.isEmpty() || allowedPeers.stream().anyMatch(each -> each.contains(peer));
    }
  }

  /** Buffers and pace. A rate or speed of 0 means none. */
  public record Flow(
      boolean dropsWhenFull,
      int bufferBytes,
      int ringBytes,
      int tableSlots,
      int tableSlotBytes,
      Duration startDelay,
      double recordsPerSecond,
      double replaySpeed,
      Idle idle) {}

  /** What a thread does with no work. */
  public enum Idle {
    BACKOFF,
    SPIN,
    SLEEP
  }

  /** The sizes to ask of the device. An empty one follows from what the device grants. */
  public record Queues(
      int sendRequests,
      int receiveRequests,
      int sendCompletions,
      int receiveCompletions,
      OptionalInt inlineBytes,
      OptionalInt signalInterval,
      OptionalInt lowWatermark,
      int batchSize,
      boolean sharedReceives) {}

  /** The retries and timers of an RC queue pair, in the codes that verbs uses. */
  public record QueuePairTuning(
      int retryCount,
      int rnrRetryCount,
      OptionalInt ackTimeout,
      int minRnrTimer,
      OptionalInt typeOfService,
      int readDepth) {}

  /** A UDP socket's options. With no address to bind, a sender gets any port. */
  public record Udp(int receiveBufferBytes, Address.@Nullable Network bind, int multicastTtl) {
    private static Udp usual() {
      var keys = new ConfigValues(Map.of());
      return new Udp(
          keys.number(LinkKey.UDP_RECEIVE_BUFFER_BYTES),
          null,
          keys.number(LinkKey.UDP_MULTICAST_TTL));
    }

    /** The cause and remedy when the kernel grants less than {@link #receiveBufferBytes}. */
    public String explainSmallBuffer(int grantedBytes) {
      return "The kernel grants a receive buffer of %s bytes, not the %s of rdma.udp.receive.buffer.bytes, so a burst may be dropped. On the host, run `sysctl -w net.core.rmem_max=%s`."
          .formatted(grantedBytes, receiveBufferBytes, receiveBufferBytes);
    }
  }
}
