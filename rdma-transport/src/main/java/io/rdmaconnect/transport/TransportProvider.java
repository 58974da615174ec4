package io.rdmaconnect.transport;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.ServiceLoader;

/**
 * Not for users. This package's static methods reach their implementation through it, so that the
 * interface depends on no inner package.
 */
public abstract class TransportProvider {
  // Not the thread's context loader, which in a Connect worker may be another plugin's.
  static final TransportProvider INSTANCE =
      ServiceLoader.load(TransportProvider.class, TransportProvider.class.getClassLoader())
          .findFirst()
          .orElseThrow(() -> new IllegalStateException("rdma-transport lacks META-INF/services."));

  protected TransportProvider() {}

  protected abstract LinkSettings parse(
      Map<String, String> config, Direction direction, Protocol usualProtocol);

  protected abstract Inbound openInbound(String name, LinkSettings settings, boolean ownThread);

  protected abstract Outbound openOutbound(
      String name,
      LinkSettings settings,
      Outbound.Reconnect reconnect,
      List<Description> descriptions,
      boolean ownThread);

  protected abstract List<Header> encode(List<Header> headers);

  protected abstract List<Host.Port> ports();

  protected abstract OptionalLong memlockLimitBytes();

  protected abstract long lockedBytes(LinkSettings settings, Direction direction, int peers);
}
