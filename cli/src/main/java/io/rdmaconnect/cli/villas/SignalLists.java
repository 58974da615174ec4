package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Reads the three forms of a VILLASnode signal list. */
final class SignalLists {
  private static final Set<String> CARRIED = Set.of("name", "type", "unit");

  private SignalLists() {}

  /**
   * Converts the list to the connectors' signals.
   *
   * @param notCarriedOver receives each part that is not carried over, with the reason
   * @throws FormatException if it is not a signal list
   */
  static Signals read(JsonNode list, Consumer<String> notCarriedOver) {
    if (list.isTextual()) {
      return Signals.parse(list.asText());
    }
    if (!list.isContainerNode()) {
      throw new FormatException("It is no signal list. Write a text, a list or a group.");
    }
    List<JsonNode> entries = list.isArray() ? list.valueStream().toList() : List.of(list);
    Set<String> others = new TreeSet<>();
    entries.forEach(entry -> entry.properties().forEach(each -> others.add(each.getKey())));
    others.removeIf(key -> CARRIED.contains(key) || (list.isObject() && key.equals("count")));
    others.forEach(
        key -> notCarriedOver.accept(key + ": a signal here has a name, a type and a unit only"));

    List<Signal> signals = new ArrayList<>();
    for (int i = 0; i < (list.isArray() ? list.size() : count(list)); i++) {
      signals.add(list.isArray() ? signal(list.get(i), i, "") : signal(list, i, "" + i));
    }
    if (entries.stream().anyMatch(entry -> entry.has("name") || entry.has("unit"))) {
      try {
        return Signals.of(signals);
      } catch (FormatException e) {
        notCarriedOver.accept("name: the types are kept, but no names or units. " + e.getMessage());
      }
    }
    return Signals.unnamed(signals.stream().map(Signal::type).toList());
  }

  private static int count(JsonNode group) {
    JsonNode count = group.path("count");
    if (!count.canConvertToInt() || count.asInt() < 1 || count.asInt() > Sample.MAX_VALUES) {
      throw new FormatException("A group needs a count from 1 to " + Sample.MAX_VALUES + ".");
    }
    return count.asInt();
  }

  private static Signal signal(JsonNode entry, int index, String suffix) {
    if (!entry.isObject()) {
      throw new FormatException("Signal " + index + " is no group. Write { name = ... }.");
    }
    String word = entry.path("type").asText("float");
    SignalType type =
        SignalType.named(word)
            .orElseThrow(
                () ->
                    new FormatException(
                        "'" + word + "' is no type. Use float, integer, boolean or complex."));
    String name = entry.hasNonNull("name") ? entry.get("name").asText() + suffix : "signal" + index;
    return new Signal(name, type, entry.path("unit").asText(""));
  }
}
