package io.rdmaconnect.cli.options;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.transport.LinkKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code send}, {@code receive} and {@code replay} share. */
public final class LinkOptions {
  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      description = "Wait for the peer at host:port, or on shm at a socket's path. Repeatable.")
  @Nullable List<String> listen;

  @Option(
      names = "--connect",
      paramLabel = "ADDRESS",
      description = "Dial the peer. Repeatable. With --listen too, listen if nobody answers.")
  @Nullable List<String> connect;

  @Option(
      names = "--multicast",
      paramLabel = "GROUP:PORT",
      description = "Use a multicast group, on ud or udp. --listen picks the interface.")
  @Nullable String multicast;

  @Option(
      names = "--transport",
      paramLabel = "TRANSPORT",
      completionCandidates = Choices.Transports.class,
      description = "rc, ud, shm or udp. Default: rc, or what the address needs.")
  @Nullable String transport;

  @Option(
      names = "--protocol",
      paramLabel = "PROTOCOL",
      completionCandidates = Choices.Protocols.class,
      description = "send, ring or table. Default: what the paired connector speaks.")
  @Nullable String protocol;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = Choices.LinkFormats.class,
      description = "The bytes on the link: ${COMPLETION-CANDIDATES}. Default: villas.infiniband.")
  @Nullable String format;

  @Option(
      names = "--signals",
      paramLabel = "LIST",
      description =
          "Such as 3f2i1b, or name:type[:unit],... Default: as described, else all floats.")
  @Nullable String signals;

  @Option(names = "--count", paramLabel = "N", description = "Stop after N samples.")
  @Nullable Long count;

  @Option(names = "-X", paramLabel = "KEY=VALUE", description = "Any connector key. Repeatable.")
  Map<String, String> connectorKeys = new LinkedHashMap<>();

  /** These options as connector keys. */
  public CommandConfig keys() {
    boolean impliesUd =
        multicast != null
            && transport == null
            && !connectorKeys.containsKey(LinkKey.TRANSPORT.key());
    return new CommandConfig(connectorKeys)
        .option("--listen", LinkKey.LISTEN.key(), joined(listen))
        .option("--connect", LinkKey.CONNECT.key(), joined(connect))
        .option("--multicast", LinkKey.MULTICAST_GROUP.key(), multicast)
        .option("--transport", LinkKey.TRANSPORT.key(), impliesUd ? "ud" : transport)
        .option("--protocol", LinkKey.PROTOCOL.key(), protocol)
        .option("--format", FormatKey.FORMAT.key(), format)
        .option("--signals", FormatKey.SIGNALS.key(), signals)
        .inferTransport();
  }

  public OptionalLong count() {
    if (count != null && count < 0) {
      throw Failure.usage(
          "--count is " + count + ". Give 0 or more, or leave it out for no limit.");
    }
    return count == null ? OptionalLong.empty() : OptionalLong.of(count);
  }

  private static @Nullable String joined(@Nullable List<String> addresses) {
    return addresses == null ? null : String.join(",", addresses);
  }
}
