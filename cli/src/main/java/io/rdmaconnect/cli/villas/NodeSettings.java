package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One node's settings, by paths such as {@code in.address}. It tracks which were read. */
final class NodeSettings {
  private final JsonNode node;
  private final Set<String> taken = new HashSet<>();

  NodeSettings(JsonNode node) {
    this.node = node;
  }

  /** Returns the setting, or a {@code MissingNode}, without marking it as read. */
  JsonNode peek(String path) {
    return node.at("/" + path.replace('.', '/'));
  }

  boolean has(String path) {
    return !peek(path).isMissingNode() && !peek(path).isNull();
  }

  /** Returns the setting and marks it as read, so that {@link #unreadPaths} leaves it out. */
  JsonNode take(String path) {
    taken.add(path);
    return peek(path);
  }

  /** Takes an address, with the host in place of a wildcard. Null if that needs a host. */
  @Nullable String takeDialable(String path, @Nullable String host) {
    String address = take(path).asText();
    if (!address.matches("(0\\.0\\.0\\.0|\\*|):[0-9]+")) {
      return address;
    }
    return host == null ? null : host + address.substring(address.indexOf(':'));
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
