package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One node's settings, by paths such as {@code in.address}. It knows which were never taken. */
final class NodeSettings {
  private final JsonNode node;
  private final Set<String> taken = new HashSet<>();

  NodeSettings(JsonNode node) {
    this.node = node;
  }

  /** The setting, which is a missing node if there is none. */
  JsonNode peek(String path) {
    return node.at("/" + path.replace('.', '/'));
  }

  boolean has(String path) {
    return !peek(path).isMissingNode() && !peek(path).isNull();
  }

  /** The same as {@link #peek}, and the caller answers for it from now on. */
  JsonNode take(String path) {
    taken.add(path);
    return peek(path);
  }

  List<String> unreadPaths() {
    List<String> paths = new ArrayList<>();
    for (var setting : node.properties()) {
      String name = setting.getKey();
      if ((name.equals("in") || name.equals("out")) && setting.getValue().isObject()) {
        setting.getValue().properties().forEach(each -> paths.add(name + "." + each.getKey()));
      } else {
        paths.add(name);
      }
    }
    paths.removeAll(taken);
    return paths;
  }
}
