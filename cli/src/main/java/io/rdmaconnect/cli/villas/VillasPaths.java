package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A config's paths, which say whether a node sends or receives. */
final class VillasPaths {
  private record Path(List<String> in, List<String> out, boolean hasHooks) {}

  private final List<Path> paths = new ArrayList<>();

  VillasPaths(JsonNode config) {
    for (JsonNode path : config.path("paths")) {
      if (path.path("enabled").asBoolean(true)) {
        List<String> in = names(path.path("in"));
        List<String> out = names(path.path("out"));
        boolean hasHooks = !path.path("hooks").isEmpty();
        paths.add(new Path(in, out, hasHooks));
        if (path.path("reverse").asBoolean(false)) {
          paths.add(new Path(out, in, hasHooks));
        }
      }
    }
  }

  boolean sendsThrough(String node) {
    return paths.stream().anyMatch(path -> path.out().contains(node));
  }

  /** A path's input may also pick values of a node, as {@code node.data[0-2]} does. */
  boolean receivesThrough(String node) {
    return paths.stream()
        .flatMap(path -> path.in().stream())
        .anyMatch(in -> in.equals(node) || in.startsWith(node + ".") || in.startsWith(node + "["));
  }

  /** The one node whose samples this node sends on unchanged, if there is such a node. */
  Optional<String> feederOf(String node) {
    List<Path> feeding = paths.stream().filter(path -> path.out().contains(node)).toList();
    return feeding.size() == 1
            && feeding.getFirst().in().size() == 1
            && !feeding.getFirst().hasHooks()
        ? Optional.of(feeding.getFirst().in().getFirst())
        : Optional.empty();
  }

  private static List<String> names(JsonNode oneOrMany) {
    return oneOrMany.isArray()
        ? oneOrMany.valueStream().map(JsonNode::asText).toList()
        : List.of(oneOrMany.asText());
  }
}
