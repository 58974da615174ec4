package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.transport.LinkKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Turns a VILLASnode config into connector configs. */
@Command(
    name = "import-villas",
    description = {
      "Prints the connector configs that pair with a VILLASnode config's infiniband and UDP socket nodes.",
      "They are a JSON array of REST bodies. Standard error names each setting that is not carried"
          + " over. It exits 1 if a node cannot be imported."
    },
    footer = "%nExample: rdma-connect import-villas rig.conf > connectors.json")
public final class ImportCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The config, in libconfig's syntax or JSON.")
  Path file = Path.of("");

  @Option(
      names = "--villas-host",
      paramLabel = "HOST",
      description = "Where to dial a node whose in.address is 0.0.0.0 or *.")
  @Nullable String villasHost;

  private final Console console;

  public ImportCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws JsonProcessingException {
    var reader = new ConfigFile(file, System.getenv());
    JsonNode config = reader.read();
    reader.unset.forEach(
        variable ->
            console.say("The variable " + variable + " is not set, so it is not filled in."));
    List<String> nodes = pairableNodes(config);
    if (nodes.isEmpty()) {
      throw Failure.of(
          file
              + " has no node to import. One stands under nodes, with type = \"infiniband\", or \"socket\" on UDP.");
    }
    // Beside infiniband nodes, a socket node is most often their simulator's, and needs no peer.
    boolean hasInfiniband = nodes.stream().anyMatch(name -> !isSocket(config, name));
    List<ConnectorDraft.Connector> connectors = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (String name : nodes) {
      List<ConnectorDraft.Connector> paired = new ArrayList<>();
      Set<String> notes = new LinkedHashSet<>();
      try {
        requireVariables(config.path("nodes").path(name), reader.unset);
        if (isSocket(config, name)) {
          new SocketImport(name, config, villasHost, notes::add).pair(paired::add);
        } else {
          paired.addAll(InfinibandImport.pair(name, config, villasHost, notes::add));
        }
      } catch (Failure e) {
        if (hasInfiniband && isSocket(config, name)) {
          console.say(name + ": Not carried over: " + e.getMessage());
        } else {
          refusals.add("Cannot import " + SafeText.oneLine(name) + ": " + e.getMessage());
        }
      }
      if (!paired.isEmpty()) {
        notes.forEach(note -> console.say(name + ": " + note));
      }
      paired.forEach(connector -> noteSharedAddress(name, connector, nodes, config));
      connectors.addAll(paired);
    }
    if (!connectors.isEmpty()) {
      console.print(SafeText.inJson(restBodies(connectors)) + "\n");
    }
    if (!refusals.isEmpty()) {
      throw Failure.of(String.join("\n", refusals));
    }
    return 0;
  }

  /** What a hook is given, such as a file's name, makes no difference to the link. */
  private static void requireVariables(JsonNode node, Set<String> unset) {
    JsonNode settings = node.deepCopy();
    settings.findParents("hooks").forEach(owner -> ((ObjectNode) owner).remove("hooks"));
    List<String> lacking =
        unset.stream().filter(name -> settings.toString().contains("${" + name + "}")).toList();
    if (!lacking.isEmpty()) {
      throw Failure.of(
          "It needs %s from the environment. Set that as VILLASnode has it."
              .formatted(String.join(" and ", lacking)));
    }
  }

  private static boolean isSocket(JsonNode config, String node) {
    return config.path("nodes").path(node).path("type").asText().equals("socket");
  }

  private List<String> pairableNodes(JsonNode config) {
    List<String> names = new ArrayList<>();
    for (var node : config.path("nodes").properties()) {
      String type = node.getValue().path("type").asText("none");
      String layer = node.getValue().path("layer").asText("udp");
      if (!type.equals("infiniband") && !type.equals("socket")) {
        console.say(node.getKey() + ": Not carried over: its type is " + type + ".");
      } else if (type.equals("socket") && !layer.equals("udp")) {
        console.say(
            "%s: Not carried over: its layer is %s, and the connectors speak only udp. Set layer = \"udp\"."
                .formatted(node.getKey(), layer));
      } else if (!node.getValue().path("enabled").asBoolean(true)) {
        console.say(node.getKey() + ": Not carried over: it is not enabled.");
      } else {
        names.add(node.getKey());
      }
    }
    for (var section : config.properties()) {
      if (section.getKey().equals("paths")) {
        console.say("paths: Not carried over: they stay in VILLASnode, and give the directions.");
      } else if (!section.getKey().equals("nodes")) {
        console.say(section.getKey() + ": Not carried over: it sets up VILLASnode itself.");
      }
    }
    return names;
  }

  private void noteSharedAddress(
      String name, ConnectorDraft.Connector connector, List<String> nodes, JsonNode config) {
    String listen = connector.config().get(LinkKey.LISTEN.key());
    for (String other : nodes) {
      if (config.path("nodes").path(other).at("/in/address").asText().equals(listen)) {
        console.say(
            "%s: Its connector takes the place of %s at %s. Run only one of the two there."
                .formatted(name, other, listen));
      }
    }
  }

  private static String restBodies(List<ConnectorDraft.Connector> connectors)
      throws JsonProcessingException {
    ArrayNode bodies = JsonNodeFactory.instance.arrayNode();
    Set<String> names = new HashSet<>();
    for (ConnectorDraft.Connector connector : connectors) {
      String name = connector.name();
      for (int copy = 2; !names.add(name); copy++) {
        name = connector.name() + "-" + copy;
      }
      ObjectNode config = bodies.addObject().put("name", name).putObject("config");
      connector.config().forEach(config::put);
    }
    Separators spacing =
        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
    var layout =
        new DefaultPrettyPrinter(spacing)
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    return new JsonMapper().writer(layout).writeValueAsString(bodies);
  }
}
