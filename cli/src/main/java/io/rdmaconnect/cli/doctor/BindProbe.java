package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Transport;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Listens on an address for a moment, to see whether it is free. It takes no peer's records. */
final class BindProbe {
  private BindProbe() {}

  static Finding run(Transport transport, Address address, Duration timeout) {
    Map<String, String> keys = new HashMap<>();
    keys.put(LinkKey.TRANSPORT.key(), transport.name());
    keys.put(LinkKey.LISTEN.key(), address.toString());
    return run(keys, "listen " + address, "Is free.", transport, timeout);
  }

  /** Joins the link's group on its interface, and leaves it again. */
  static Finding join(Transport transport, LinkSettings.Addresses addresses, Duration timeout) {
    Map<String, String> keys = new HashMap<>();
    keys.put(LinkKey.TRANSPORT.key(), transport.name());
    keys.put(LinkKey.MULTICAST_GROUP.key(), String.valueOf(addresses.multicastGroup()));
    addresses.listen().forEach(local -> keys.put(LinkKey.LISTEN.key(), local.toString()));
    return run(keys, "group " + addresses.multicastGroup(), "Can be joined.", transport, timeout);
  }

  private static Finding run(
      Map<String, String> keys,
      String subject,
      String success,
      Transport transport,
      Duration timeout) {
    // The least buffer, since the kernel's limit has a check of its own.
    keys.put(
        LinkKey.UDP_RECEIVE_BUFFER_BYTES.key(),
        Long.toString((long) LinkKey.UDP_RECEIVE_BUFFER_BYTES.value().min()));
    if (transport != Transport.SHM) {
      // No peer has this address, so none gets in. On shm the probe never resumes a stream, so a
      // sender that connects cannot send.
      keys.put(LinkKey.ALLOWED_PEERS.key(), "255.255.255.255");
    }
    LinkSettings settings = LinkSettings.parse(keys, Direction.INBOUND, Protocol.RING);
    try (Inbound link = Inbound.open("rdma-connect-doctor", settings)) {
      LinkStatus status = FirstAttempt.await(link::status, LinkStatus::listening, timeout);
      return status.listening()
          ? Finding.ok(subject, success)
          : Finding.problem(subject, status.detail());
    } catch (LinkException e) {
      return Finding.problem(subject, e.getMessage());
    }
  }
}
