package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.SettingsException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out the connector that is the peer of one infiniband node. */
final class NodeImport {
  private static final String CONNECTORS = "io.rdmaconnect.connector.";
  private static final int VILLAS_MAX_VALUES = 64;
  private static final String START_DELAY_MS = "1000";
  private static final String RATE_LIMIT = "10000";

  /** A deeper receive queue would lock more than 4 MiB with buffers of the default size. */
  private static final int DEEP_QUEUE = 1024;

  /** A REST body. */
  record Connector(String name, Map<String, String> config) {}

  private final String name;
  private final JsonNode config;
  private final NodeSettings node;
  private final VillasPaths paths;
  private final @Nullable String villasHost;
  private final Consumer<String> note;
  private final boolean forSource;
  private final Map<String, String> keys = new LinkedHashMap<>();

  /** The host is where to dial a node that listens on every address. Notes are for the user. */
  NodeImport(String name, JsonNode config, @Nullable String villasHost, Consumer<String> note) {
    this.name = name;
    this.config = config;
    this.node = new NodeSettings(config.path("nodes").path(name));
    this.paths = new VillasPaths(config);
    this.villasHost = villasHost;
    this.note = note;
    this.forSource =
        paths.sendsThrough(name) || (!paths.receivesThrough(name) && node.has("out.address"));
  }

  /** Throws a {@link Failure} if no connector can be this node's peer. */
  Connector toConnector() {
    node.take("type");
    node.take("enabled");
    String topic = topicName();
    keys.put("connector.class", CONNECTORS + (forSource ? "RdmaSource" : "RdmaSink") + "Connector");
    keys.put("tasks.max", "1");
    keys.put(forSource ? "topic" : "topics", topic);
    boolean datagrams = transport();
    put(LinkKey.PROTOCOL, "send");
    explainDirection();
    addresses(datagrams);
    keys.put(FormatKey.FORMAT.key(), Formats.DEFAULT);
    Signals signals = signals();
    new QueueImport(node, keys, this::notCarriedOver).carryOver(forSource);
    frameLimit(signals);
    if (!forSource) {
      pace();
    }
    node.unreadPaths().forEach(path -> notCarriedOver(path, whyNotCarried(path)));
    try {
      var _ =
          LinkSettings.parse(
              keys, forSource ? Direction.INBOUND : Direction.OUTBOUND, Protocol.SEND);
    } catch (SettingsException e) {
      throw Failure.of(String.valueOf(e.getMessage()).replace('\n', ' '), e);
    }
    return new Connector(topic + (forSource ? "-source" : "-sink"), keys);
  }

  private String topicName() {
    String legal = name.replaceAll("[^A-Za-z0-9._-]", "_").replaceFirst("^\\.{0,2}$", "node");
    return legal.substring(0, Math.min(legal.length(), 200));
  }

  /** Sets the transport, and returns whether it is UD. */
  private boolean transport() {
    String mode = node.take("rdma_transport_mode").asText("RC").toUpperCase(Locale.ROOT);
    if (mode.equals("UC")) {
      throw Failure.of(
          "rdma_transport_mode is UC, which is not supported, since rdma_cm lacks it. Set it to RC"
              + " or UD.");
    }
    if (!mode.equals("RC") && !mode.equals("UD")) {
      throw Failure.of("rdma_transport_mode is '" + mode + "'. Set it to RC or UD.");
    }
    put(LinkKey.TRANSPORT, mode.toLowerCase(Locale.ROOT));
    return mode.equals("UD");
  }

  private void explainDirection() {
    if (paths.sendsThrough(name) && paths.receivesThrough(name)) {
      note.accept(
          "Paths both send and receive through it, but a link carries one direction. Only what it"
              + " sends is imported: add a second node for what it receives.");
    } else if (!paths.sendsThrough(name) && !paths.receivesThrough(name)) {
      note.accept(
          forSource
              ? "No path uses it. It dials, so it is taken to send, and gets a source."
              : "No path uses it. It listens, so it is taken to receive, and gets a sink.");
    }
  }

  /** Where the node dials, the connector listens, and the other way round. */
  private void addresses(boolean datagrams) {
    if (!node.has("in.address")) {
      throw Failure.of("in.address is missing. VILLASnode needs it too: set it to host:port.");
    }
    String own = dialable(node.take("in.address").asText());
    boolean dials = node.has("out.address");
    if (datagrams && dials != forSource) {
      throw Failure.of(
          forSource
              ? "It sends on UD, where the sender dials. Give it an out.address."
              : "It receives on UD, where the sender dials. Remove its out.address.");
    }
    if (dials) {
      put(LinkKey.LISTEN, node.take("out.address").asText());
    }
    if (!dials && own == null) {
      throw Failure.of(
          "in.address stands for every address of its host. Name one with --villas-host.");
    }
    boolean fallsBack = node.take("out.use_fallback").asBoolean(true);
    if (own != null && (!dials || (fallsBack && !datagrams))) {
      put(LinkKey.CONNECT, own);
    } else if (fallsBack) {
      notCarriedOver(
          "out.use_fallback",
          "the connector cannot dial this node, so start it before VILLASnode"
              + (datagrams ? "" : ", or give --villas-host"));
    }
  }

  private @Nullable String dialable(String address) {
    if (!address.matches("(0\\.0\\.0\\.0|\\*|):[0-9]+")) {
      return address;
    }
    return villasHost == null ? null : villasHost + address.substring(address.indexOf(':'));
  }

  /** Finds the link's signals: the node's own list, or else that of the node that feeds it. */
  private Signals signals() {
    String own = forSource ? "out.signals" : "in.signals";
    for (String path : List.of(own, "signals")) {
      if (node.has(path)) {
        return carrySignals(path, node.take(path));
      }
    }
    String feeder = forSource ? paths.feederOf(name).orElse("") : "";
    var feeding = new NodeSettings(config.path("nodes").path(feeder));
    for (String path : List.of("in.signals", "signals")) {
      if (feeding.has(path)) {
        note.accept("Its signals are those of " + feeder + ", which feeds it.");
        return carrySignals(feeder + "." + path, feeding.peek(path));
      }
    }
    String other = forSource ? "in.signals" : "out.signals";
    if (node.has(other)) {
      note.accept("It has no " + own + ", so " + other + " is used.");
      return carrySignals(other, node.take(other));
    }
    return Signals.UNDECLARED;
  }

  private Signals carrySignals(String path, JsonNode list) {
    try {
      Signals signals = SignalLists.read(list, part -> note.accept(notCarried(path + "." + part)));
      if (signals.isDeclared()) {
        keys.put(FormatKey.SIGNALS.key(), signals.toString());
      }
      return signals;
    } catch (FormatException e) {
      // Without their types, the values would be read as floats, and so be wrong.
      throw Failure.of(path + ": " + e.getMessage(), e);
    }
  }

  private void frameLimit(Signals signals) {
    if (!forSource && signals.size() > VILLAS_MAX_VALUES) {
      throw Failure.of("It lists " + signals.size() + " signals, but can receive at most 64.");
    }
    int depth = Integer.parseInt(keys.getOrDefault(LinkKey.MAX_RECV_WRS.key(), "0"));
    int values = Math.max(VILLAS_MAX_VALUES, signals.size());
    if (forSource && depth > DEEP_QUEUE && !signals.isDeclared()) {
      note.accept(
          "rdma.max.record.bytes allows 64 values, so that its deep queue locks little memory. Raise"
              + " it if the node sends more.");
    }
    if (!forSource || depth > DEEP_QUEUE || signals.isDeclared()) {
      put(LinkKey.MAX_RECORD_BYTES, Integer.toString(24 + 8 * values));
    }
  }

  private void pace() {
    put(LinkKey.START_DELAY_MS, START_DELAY_MS);
    put(LinkKey.RATE_LIMIT, RATE_LIMIT);
    note.accept(
        "VILLASnode cannot hold a sender back, so rdma.send.rate.limit is "
            + RATE_LIMIT
            + ". Set it to what the node can take.");
  }

  private static String whyNotCarried(String path) {
    return switch (path.substring(path.indexOf('.') + 1)) {
      case "rdma_port_space" -> "VILLASnode ignores it too, and reads rdma_transport_mode";
      case "poll_mode" -> "VILLASnode ignores it too; see rdma.idle.strategy";
      case "periodic_signalling" -> "VILLASnode ignores it too, and reads periodic_signaling";
      case "hooks" -> "hooks run in VILLASnode, before or after the link";
      case "signals" -> "another list describes what crosses the link";
      default -> "the connectors have no such setting";
    };
  }

  private void notCarriedOver(String path, String reason) {
    note.accept(notCarried(path + ": " + reason));
  }

  private static String notCarried(String settingAndReason) {
    return "Not carried over: " + settingAndReason + (settingAndReason.endsWith(".") ? "" : ".");
  }

  private void put(LinkKey key, String value) {
    keys.put(key.key(), value);
  }
}
