package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.LinkKey;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out the connector that is the peer of one infiniband node. */
final class InfinibandImport {
  private static final int VILLAS_MAX_VALUES = 64;
  private static final String START_DELAY_MS = "1000";

  /** A deeper receive queue would lock more than 4 MiB with buffers of the default size. */
  private static final int DEEP_QUEUE = 1024;

  private final String name;
  private final JsonNode config;
  private final NodeSettings node;
  private final VillasPaths paths;
  private final @Nullable String villasHost;
  private final Consumer<String> note;
  private final boolean forSource;
  private final ConnectorDraft draft;
  private final Map<String, String> keys;

  /** The host is where to dial a node that listens on every address. Notes are for the user. */
  InfinibandImport(
      String name, JsonNode config, @Nullable String villasHost, Consumer<String> note) {
    this.name = name;
    this.config = config;
    this.node = new NodeSettings(config.path("nodes").path(name));
    this.paths = new VillasPaths(config);
    this.villasHost = villasHost;
    this.note = note;
    this.forSource =
        paths.sendsThrough(name) || (!paths.receivesThrough(name) && node.has("out.address"));
    draft = new ConnectorDraft(name, "", forSource, note);
    keys = draft.keys;
  }

  /** Throws a {@link Failure} if no connector can be this node's peer. */
  ConnectorDraft.Connector toConnector() {
    node.take("type");
    node.take("enabled");
    boolean datagrams = transport();
    put(LinkKey.PROTOCOL, "send");
    explainDirection();
    addresses(datagrams);
    keys.put(FormatKey.FORMAT.key(), Formats.DEFAULT);
    Signals signals = draft.findSignals(node, config);
    new QueueImport(node, keys, draft::notCarriedOver).carryOver(forSource);
    frameLimit(signals);
    if (!forSource) {
      put(LinkKey.START_DELAY_MS, START_DELAY_MS);
      draft.limitRate();
    }
    node.unreadPaths().forEach(path -> draft.notCarriedOver(path, whyNotCarried(path)));
    return draft.finish();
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
    String own = node.takeDialable("in.address", villasHost);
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
      draft.notCarriedOver(
          "out.use_fallback",
          "the connector cannot dial this node, so start it before VILLASnode"
              + (datagrams ? "" : ", or give --villas-host"));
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

  static String whyNotCarried(String path) {
    return switch (path.substring(path.indexOf('.') + 1)) {
      case "rdma_port_space" -> "VILLASnode ignores it too, and reads rdma_transport_mode";
      case "poll_mode" -> "VILLASnode ignores it too; see rdma.idle.strategy";
      case "periodic_signalling" -> "VILLASnode ignores it too, and reads periodic_signaling";
      case "hooks" -> "hooks run in VILLASnode, before or after the link";
      case "signals" -> "another list describes what crosses the link";
      default -> "the connectors have no such setting";
    };
  }

  private void put(LinkKey key, String value) {
    keys.put(key.key(), value);
  }
}
