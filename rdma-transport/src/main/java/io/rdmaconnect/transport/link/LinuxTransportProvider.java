package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.Host;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.TransportProvider;
import io.rdmaconnect.transport.buffer.EncodedHeaders;
import io.rdmaconnect.transport.config.SettingsParser;
import io.rdmaconnect.transport.linux.Memlock;
import io.rdmaconnect.transport.verbs.ffi.Devices;
import io.rdmaconnect.transport.verbs.queue.QueuePlan;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Implements the public interface. Making one loads no native library. */
public final class LinuxTransportProvider extends TransportProvider {
  @Override
  protected LinkSettings parse(Map<String, String> config, Direction direction, Protocol usual) {
    return new SettingsParser(config, direction).parse(usual);
  }

  @Override
  protected Inbound openInbound(String name, LinkSettings settings, boolean ownThread) {
    return new InboundLink(name, settings, ownThread);
  }

  @Override
  protected Outbound openOutbound(
      String name,
      LinkSettings settings,
      Outbound.Reconnect reconnect,
      List<Description> descriptions,
      boolean ownThread) {
    return new OutboundLink(name, settings, reconnect, descriptions, ownThread);
  }

  @Override
  protected List<Header> encode(List<Header> headers) {
    return new EncodedHeaders(headers);
  }

  @Override
  protected List<Host.Port> ports() {
    return Devices.ports();
  }

  @Override
  protected OptionalLong memlockLimitBytes() {
    return Memlock.limitBytes();
  }

  @Override
  protected long lockedBytes(LinkSettings settings, Direction direction, int peers) {
    return switch (settings.transport()) {
      case RC, UD -> new QueuePlan(settings, direction).lockedBytes(peers);
      case SHM, UDP -> 0;
    };
  }
}
