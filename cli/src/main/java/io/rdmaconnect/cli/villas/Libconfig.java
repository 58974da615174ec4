package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.Locale;
import java.util.function.Function;

/** Reads libconfig's syntax into the tree that the same config has as JSON. */
record Libconfig(LibconfigScanner text, Function<String, ObjectNode> includes) {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int MAX_DEPTH = 100;

  /** Parses a whole file. The function gives the settings of a file that an include names. */
  static ObjectNode parse(String fileName, String text, Function<String, ObjectNode> includes) {
    var parser = new Libconfig(new LibconfigScanner(fileName, text), includes);
    ObjectNode root = NODES.objectNode();
    while (!parser.text.atEnd()) {
      parser.setting(root, 0);
    }
    return root;
  }

  private void setting(ObjectNode group, int depth) {
    if (text.take("@include")) {
      includes.apply(text.string()).properties().forEach(s -> add(group, s.getKey(), s.getValue()));
      return;
    }
    String name = text.word("a setting's name");
    if (!text.take("=") && !text.take(":")) {
      throw text.expected("= after " + name);
    }
    add(group, name, value(depth));
    var _ = text.take(";") || text.take(",");
  }

  private void add(ObjectNode group, String name, JsonNode value) {
    if (group.replace(name, value) != null) {
      throw text.fault(name + " is set twice. Remove one.");
    }
  }

  private JsonNode value(int depth) {
    if (depth > MAX_DEPTH) {
      throw text.fault("Settings nest more than " + MAX_DEPTH + " deep. Check the brackets.");
    }
    if (text.take("{")) {
      ObjectNode group = NODES.objectNode();
      while (!text.take("}")) {
        if (text.atEnd()) {
          throw text.expected("}");
        }
        setting(group, depth + 1);
      }
      return group;
    }
    if (text.take("(")) {
      return list(")", depth);
    }
    if (text.take("[")) {
      return list("]", depth);
    }
    return text.atString() ? NODES.textNode(text.string()) : scalar(text.word("a value"));
  }

  private ArrayNode list(String close, int depth) {
    ArrayNode list = NODES.arrayNode();
    while (!text.take(close)) {
      list.add(value(depth + 1));
      if (!text.take(",") && !text.at(close)) {
        throw text.expected("a comma or " + close);
      }
    }
    return list;
  }

  private JsonNode scalar(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    if (lower.equals("true") || lower.equals("false")) {
      return NODES.booleanNode(lower.equals("true"));
    }
    if (lower.matches("0x[0-9a-f]{1,16}l{0,2}")) {
      return NODES.numberNode(new BigInteger(lower.substring(2).replace("l", ""), 16));
    }
    if (lower.matches("[+-]?[0-9]{1,20}l{0,2}")) {
      return NODES.numberNode(new BigInteger(lower.replace("l", "")));
    }
    if (lower.matches("[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)(e[+-]?[0-9]+)?")) {
      return NODES.numberNode(Double.parseDouble(lower));
    }
    throw text.fault(word + " is no number, true or false. Put text in double quotes.");
  }
}
