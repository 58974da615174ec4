package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A config's paths, which say whether a node sends or receives. */
final class VillasPaths {
  record Path(List<String> in, List<String> out, JsonNode hooks) {}

  private final List<Path> paths = new ArrayList<>();

  VillasPaths(JsonNode config) {
    for (JsonNode path : config.path("paths")) {
      if (path.path("enabled").asBoolean(true)) {
        List<String> in = names(path.path("in"));
        List<String> out = names(path.path("out"));
        JsonNode hooks = path.path("hooks");
        paths.add(new Path(in, out, hooks));
        if (path.path("reverse").asBoolean(false)) {
          paths.add(new Path(out, in, hooks));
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

  List<Path> feeding(String node) {
return paths.stream().filter(path -> path.out().contains(node)).toList();
}

private static List<String> names(JsonNode oneOrMany) {
    return oneOrMany.isArray()
        ? oneOrMany.valueStream().map(JsonNode::asText).toList()
        : List.of(oneOrMany.asText());
  }
}
