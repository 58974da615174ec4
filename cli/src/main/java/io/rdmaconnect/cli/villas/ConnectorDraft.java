package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.SettingsException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The config of one node's connector while it is built, with the steps that every type shares. */
final class ConnectorDraft {
  private static final String CONNECTORS = "io.rdmaconnect.connector.";
  private static final String RATE_LIMIT = "10000";

  /** A REST body. */
  record Connector(String name, Map<String, String> config) {}

  final Map<String, String> keys = new LinkedHashMap<>();

  private final String nodeName;
  private final String legalName;
  private final boolean forSource;
  private final Consumer<String> note;

  /** The topic has the node's name and the suffix. Notes are for the user. */
  ConnectorDraft(String nodeName, String topicSuffix, boolean forSource, Consumer<String> note) {
    this.nodeName = nodeName;
    this.forSource = forSource;
    this.note = note;
    String legal = nodeName.replaceAll("[^A-Za-z0-9._-]", "_").replaceFirst("^\\.{0,2}$", "node");
    legalName = legal.substring(0, Math.min(legal.length(), 200));
    keys.put("connector.class", CONNECTORS + (forSource ? "RdmaSource" : "RdmaSink") + "Connector");
    keys.put("tasks.max", "1");
    keys.put(forSource ? "topic" : "topics", legalName + topicSuffix);
  }

  void put(LinkKey key, String value) {
    keys.put(key.key(), value);
  }

  /** Sets the link's signals: the node's own list, or else that of the node that feeds it. */
  Signals findSignals(NodeSettings node, JsonNode config) {
    String own = forSource ? "out.signals" : "in.signals";
    for (String path : List.of(own, "signals")) {
      if (node.has(path)) {
        return carrySignals(path, node.take(path));
      }
    }
    String feeder = forSource ? new VillasPaths(config).feederOf(nodeName).orElse("") : "";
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

  void limitRate() {
    put(LinkKey.RATE_LIMIT, RATE_LIMIT);
    note.accept(
        "VILLASnode cannot hold a sender back, so rdma.send.rate.limit is "
            + RATE_LIMIT
            + ". Set it to what the node can take.");
  }

  void notCarriedOver(String path, String reason) {
    note.accept(notCarried(path + ": " + reason));
  }

  /** Throws a {@link Failure} if the connector would refuse these keys. */
  Connector finish() {
    try {
      var _ =
          LinkSettings.parse(
              keys, forSource ? Direction.INBOUND : Direction.OUTBOUND, Protocol.SEND);
      var _ = FormatSettings.parse(keys);
    } catch (SettingsException | FormatException e) {
      throw Failure.of(String.valueOf(e.getMessage()).replace('\n', ' '), e);
    }
    return new Connector(legalName + (forSource ? "-source" : "-sink"), keys);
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

  static String notCarried(String settingAndReason) {
    return "Not carried over: " + settingAndReason + (settingAndReason.endsWith(".") ? "" : ".");
  }
}
