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

  /** Sets the link's signals, and returns them. */
Signals findSignals(NodeSettings node, JsonNode config) {
var wire = new WireSignals(nodeName, node, config, note);
Signals signals = forSource ? wire.sent() : wire.received();
if (signals.isDeclared()) {
keys.put(FormatKey.SIGNALS.key(), signals.toString());
}
return signals;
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

  static String notCarried(String settingAndReason) {
    return "Not carried over: " + settingAndReason + (settingAndReason.endsWith(".") ? "" : ".");
  }
}
