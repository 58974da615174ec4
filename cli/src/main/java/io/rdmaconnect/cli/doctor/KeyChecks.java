package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.SettingsException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Checks a connector's keys, without looking at the host. */
final class KeyChecks {
  private static final String CLASS_KEY = "connector.class";
  private static final Pattern PROVIDED = Pattern.compile("\\$\\{[^}:]+:[^}]*}");
  private static final Pattern OUR_CLASS =
      Pattern.compile("(io\\.rdmaconnect\\.connector\\.)?Rdma(Source|Sink)(Connector)?");
  private static final Set<String> ADDRESS_KEYS =
      Set.of(LinkKey.LISTEN.key(), LinkKey.CONNECT.key(), LinkKey.MULTICAST_GROUP.key());

  /** The link that a connector would open. */
  record Link(LinkSettings settings, Direction direction) {}

  private final Map<String, String> keys;
  private final Consumer<Finding> report;

  KeyChecks(Map<String, String> keys, Consumer<Finding> report) {
    this.keys = new TreeMap<>(keys);
    this.report = report;
  }

  /** Reports each fault, and returns the link if its keys allow one. */
  Optional<Link> run() {
    String connector = keys.getOrDefault(CLASS_KEY, "").strip();
    if (!OUR_CLASS.matcher(connector).matches()) {
      problem(
          CLASS_KEY,
          "It names neither of the connectors. Set it to"
              + " io.rdmaconnect.connector.RdmaSourceConnector or RdmaSinkConnector.");
      return Optional.empty();
    }
    Direction direction = connector.contains("Source") ? Direction.INBOUND : Direction.OUTBOUND;
    keys.keySet().forEach(key -> checkName(key, direction));
    checkTopic(direction);
    boolean linkIsKnown = removeProvidedValues();
    keys.keySet().removeIf(key -> !CommandConfig.KEYS.isKnown(key));
    FormatSettings.faults(keys).forEach(this::problem);
    return linkIsKnown ? link(direction) : Optional.empty();
  }

  private void checkName(String key, Direction direction) {
    if (CommandConfig.KEYS.isKnown(key)) {
      if (LinkKey.named(key).filter(each -> !each.appliesTo(direction)).isPresent()) {
        report.accept(Finding.warning(key, "Only the other connector reads it. Remove it."));
      }
    } else if (CommandConfig.KEYS.isMisspelt(key)) {
      problem(key, CommandConfig.KEYS.explainUnknown(key));
    }
  }

  private void checkTopic(Direction direction) {
    if (direction == Direction.INBOUND && isUnset("topic")) {
      problem("topic", "A source needs one. Name the topic to write to.");
    } else if (direction == Direction.OUTBOUND && isUnset("topics") && isUnset("topics.regex")) {
      problem("topics", "A sink needs topics or topics.regex. Name the topics to read.");
    }
  }

  /**
   * Removes the values that a config provider fills in, since only a worker can resolve them.
   * Returns false if the link's transport or an address was among them.
   */
  private boolean removeProvidedValues() {
    boolean linkIsKnown = true;
    for (var entry : Map.copyOf(keys).entrySet()) {
      String key = entry.getKey();
      boolean isChecked = LinkKey.named(key).isPresent() || FormatKey.named(key).isPresent();
      if (isChecked && PROVIDED.matcher(entry.getValue()).find()) {
        report.accept(
            Finding.warning(
                key, "Not checked, since a config provider fills it in. Give its value with -X."));
        keys.remove(key);
        linkIsKnown &= !ADDRESS_KEYS.contains(key) && !key.equals(LinkKey.TRANSPORT.key());
      }
    }
    return linkIsKnown;
  }

  private Optional<Link> link(Direction direction) {
    boolean isSource = direction == Direction.INBOUND;
    try {
      LinkSettings settings =
          LinkSettings.parse(keys, direction, isSource ? Protocol.SEND : Protocol.RING);
      if (isSource && settings.protocol() == Protocol.TABLE) {
        problem(LinkKey.PROTOCOL.key(), "table is for the sink. Use send or ring.");
        return Optional.empty();
      }
      return Optional.of(new Link(settings, direction));
    } catch (SettingsException e) {
      e.faults().forEach((key, fault) -> problem(key.key(), fault));
      return Optional.empty();
    }
  }

  private boolean isUnset(String key) {
    return keys.getOrDefault(key, "").isBlank();
  }

  private void problem(String key, String causeAndRemedy) {
    report.accept(Finding.problem(key, causeAndRemedy));
  }
}
