package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.LinkKey;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out the connectors that are the peers of one socket node on UDP, one for each direction.
 */
final class SocketImport {
  private static final String USUAL_FORMAT = "villas.binary";
  private static final String MULTICAST_ADDRESS = "2(2[4-9]|3[0-9])(\\.[0-9]+){3}:.*";

  /** Older versions have a format's options in its name. */
  private static final Pattern OLD_FORMAT =
      Pattern.compile("gtnet\\.fake|raw\\.(?<bits>8|16|32|64)(\\.(?<order>be|le))?");

  private final String name;
  private final JsonNode config;
  private final NodeSettings node;
  private final @Nullable String villasHost;
  private final Consumer<String> note;

  /** The host is where to reach a node that listens on every address. Notes are for the user. */
  SocketImport(String name, JsonNode config, @Nullable String villasHost, Consumer<String> note) {
    this.name = name;
    this.config = config;
    this.node = new NodeSettings(config.path("nodes").path(name));
    this.villasHost = villasHost;
    this.note = note;
  }

  /** Throws a {@link Failure} if a direction can have no connector, even after giving the other. */
  void pair(Consumer<ConnectorDraft.Connector> connectors) {
    List.of("type", "enabled", "layer").forEach(node::take);
    for (String path : List.of("in.address", "out.address")) {
      if (!node.has(path)) {
        throw Failure.of(path + " is missing. VILLASnode needs it too: set it to host:port.");
      }
    }
    var paths = new VillasPaths(config);
    boolean receives = paths.receivesThrough(name);
    boolean sends = paths.sendsThrough(name) || !receives;
    if (!receives && !paths.sendsThrough(name)) {
      note.accept("No path uses it. It is taken to send, and gets a source.");
    }
    try {
      if (sends) {
        connectors.accept(source());
      }
      if (receives) {
        // With one topic for both, the node would be sent its own samples.
        connectors.accept(sink(sends ? "-in" : ""));
      }
    } finally {
      node.unreadPaths()
          .forEach(path -> note.accept(ConnectorDraft.notCarried(path + ": " + whyNot(path))));
    }
  }

  private ConnectorDraft.Connector source() {
    var draft = new ConnectorDraft(name, "", true, note);
    draft.put(LinkKey.TRANSPORT, "udp");
    String address = node.take("out.address").asText();
    if (address.matches(MULTICAST_ADDRESS)) {
      useGroup(draft, address);
    } else {
      draft.put(LinkKey.LISTEN, address);
    }
    String format = carryFormat(draft);
    Signals signals = draft.findSignals(node, config);
    int vectorize = node.take("out.vectorize").asInt(node.take("vectorize").asInt(1));
    // Every other format marks where a sample ends, and is read whatever a datagram holds.
    if (vectorize > 1 && FormatKey.VECTORIZED.appliesTo(format)) {
      if (!"true".equals(draft.keys.get(FormatKey.FAKE.key())) || !signals.isDeclared()) {
        throw Failure.of(
            "It puts %s samples of %s in a datagram, with nothing to tell them apart. Set out.vectorize = 1, or list its signals and give the format fake = true."
                .formatted(vectorize, format));
      }
      draft.keys.put(FormatKey.VECTORIZED.key(), "true");
    }
    return draft.finish();
  }

  private ConnectorDraft.Connector sink(String topicSuffix) {
    var draft = new ConnectorDraft(name, topicSuffix, false, note);
    draft.put(LinkKey.TRANSPORT, "udp");
    JsonNode multicast = node.take("in.multicast");
    if (multicast.isObject() && multicast.path("enabled").asBoolean(true)) {
      String port = node.take("in.address").asText().replaceFirst(".*:", "");
      useGroup(draft, multicast.path("group").asText() + ":" + port);
      multicast.properties().stream()
          .map(Map.Entry::getKey)
          .filter(option -> !option.equals("enabled") && !option.equals("group"))
          .forEach(
              option ->
                  draft.notCarriedOver(
                      "in.multicast." + option,
                      "it is for the node's own socket; the sink has rdma.listen and rdma.udp.multicast.ttl"));
    } else {
      String address = node.takeDialable("in.address", villasHost);
      if (address == null) {
        throw Failure.of(
            "in.address stands for every address of its host, so its sink has none to send to. Name"
                + " one with --villas-host.");
      }
      draft.put(LinkKey.CONNECT, address);
    }
    if (node.take("in.verify_source").asBoolean(false)) {
      // The node then takes datagrams only from the address and port that it sends to.
      draft.put(LinkKey.UDP_BIND, node.take("out.address").asText());
    }
    carryFormat(draft);
    draft.findSignals(node, config);
    draft.limitRate();
    return draft.finish();
  }

  private void useGroup(ConnectorDraft draft, String group) {
    draft.put(LinkKey.MULTICAST_GROUP, group);
    note.accept(
        "The worker's route to " + group + " picks the interface, unless you set rdma.listen.");
  }

  /** Sets the format and its options, and returns its name. */
  private String carryFormat(ConnectorDraft draft) {
    JsonNode given = node.take("format");
    String written = (given.isObject() ? given.path("type") : given).asText(USUAL_FORMAT);
    Matcher old = OLD_FORMAT.matcher(written);
    String format = old.matches() ? written.substring(0, written.indexOf('.')) : written;
    if (!Formats.sampleFormats().contains(format)) {
      throw Failure.of(
          "Its format is '%s', which the connectors do not have. Use one that both have, such as villas.binary or protobuf."
              .formatted(format));
    }
    draft.keys.put(FormatKey.FORMAT.key(), format);
    if (old.matches()) {
      carryOldOptions(old, draft.keys);
    }
    for (var option : given.properties()) {
      String key = "format." + option.getKey();
      JsonNode value = option.getValue();
      if (FormatKey.named(key).filter(known -> known.appliesTo(format)).isPresent()) {
        draft.keys.put(key, value.isValueNode() ? spell(value.asText()) : value.toString());
      } else if (!option.getKey().equals("type")) {
        draft.notCarriedOver(key, format + " has no such option here");
      }
    }
    return format;
  }

  private static void carryOldOptions(Matcher name, Map<String, String> keys) {
    if (name.group("bits") == null) {
      keys.put(FormatKey.FAKE.key(), "true");
    } else {
      keys.put(FormatKey.BITS.key(), name.group("bits"));
      keys.put(FormatKey.ENDIANESS.key(), "be".equals(name.group("order")) ? "big" : "little");
    }
  }

  /** Connect trims a config's values, so white space goes by its name. */
  private static String spell(String value) {
    return switch (value) {
      case "\t" -> "tab";
      case " " -> "space";
      case "\n" -> "newline";
      default -> value;
    };
  }

  private static String whyNot(String path) {
    return switch (path) {
      case "in.address", "in.multicast", "in.verify_source" ->
          "it is for what the node receives, and it gets no sink";
      case "out.address", "out.vectorize" -> "it is for what the node sends, and it gets no source";
      case "vectorize", "in.vectorize" -> "a sink sends one sample in each datagram";
      case "verify_source", "out.multicast" -> "VILLASnode ignores it too, and reads it under in";
      case "netem", "in.netem", "out.netem" -> "network emulation runs on VILLASnode's host";
      default -> InfinibandImport.whyNotCarried(path);
    };
  }
}
