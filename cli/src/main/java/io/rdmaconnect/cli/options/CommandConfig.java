package io.rdmaconnect.cli.options;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.common.config.KeyNames;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.SettingsException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The connector keys of one command line, from {@code -X} and from the options that set one. */
public final class CommandConfig {
  public static final KeyNames KEYS = new KeyNames(LinkKey.values(), FormatKey.values());

  private final Map<String, String> values = new LinkedHashMap<>();

  /** Takes the keys of {@code -X}, and refuses any that the connectors do not have. */
  public CommandConfig(Map<String, String> given) {
    given.forEach(
        (key, value) -> {
          if (!KEYS.isKnown(key)) {
            throw Failure.usage("-X " + KEYS.explainUnknown(key));
          }
          values.put(key, value);
        });
  }

  /** Sets the key that an option stands for, if the option was given. */
  public CommandConfig option(String option, String key, @Nullable String value) {
    String other = value == null ? null : values.put(key, value);
    if (other != null && !other.equals(value)) {
      throw Failure.usage(option + " and -X " + key + " set the same thing. Give one of them.");
    }
    return this;
  }

  /** Makes the transport shm if none was given and the address is plainly a path. */
  public CommandConfig inferTransport() {
    for (LinkKey key : new LinkKey[] {LinkKey.LISTEN, LinkKey.CONNECT}) {
      String address = values.getOrDefault(key.key(), "");
      if (address.startsWith("/") || address.startsWith(".")) {
        values.putIfAbsent(LinkKey.TRANSPORT.key(), "shm");
      }
    }
    return this;
  }

  public Map<String, String> asMap() {
    return Collections.unmodifiableMap(values);
  }

  /** On rc a sender speaks send and a receiver ring, to pair with the connectors' defaults. */
  public LinkSettings link(Direction direction) {
    return link(direction, direction == Direction.OUTBOUND ? Protocol.SEND : Protocol.RING);
  }

  public LinkSettings link(Direction direction, Protocol onRc) {
    try {
      return LinkSettings.parse(values, direction, onRc);
    } catch (SettingsException e) {
      throw Failure.usage(withOptionNames(String.valueOf(e.getMessage())));
    }
  }

  public FormatSettings format() {
    return formatOf(values);
  }

  /** Names the keys that a link in this direction does not read. */
  public void warnOfUnusedKeys(Direction direction, Console console) {
    for (String key : values.keySet()) {
      if (LinkKey.named(key).isEmpty() && FormatKey.named(key).isEmpty()) {
        console.say(key + " has no effect here: only a connector reads it.");
      } else if (LinkKey.named(key).filter(each -> !each.appliesTo(direction)).isPresent()) {
        console.say(key + " has no effect here: the link's other end sets it.");
      }
    }
  }

  static FormatSettings formatOf(Map<String, String> keys) {
    FormatSettings format;
    try {
      format = FormatSettings.parse(keys);
    } catch (FormatException e) {
      throw Failure.usage(e.getMessage());
    }
    if (format.takesPeersSignals()) {
      throw Failure.usage(
          "signals=peer is a source's setting. Give a list, or none: receive takes its peer's by itself.");
    }
    if (format.format().equals(Formats.CONVERTER)) {
      throw Failure.usage(
          "The format converter needs a Connect worker. Use bytes, or the format that the"
              + " converter writes.");
    }
    return format;
  }

  private static String withOptionNames(String message) {
    return message
        .replaceAll("rdma\\.(transport|protocol)=", "--$1 ")
        .replaceAll("rdma\\.(transport|protocol|listen|connect)\\b", "--$1")
        .replace("rdma.multicast.group", "--multicast")
        .replace("rdma.stream.name", "--stream");
  }
}
