package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Host;
import io.rdmaconnect.transport.LinkException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Checks a host's RDMA ports and memlock limit. It opens no device, so tests can fake both. */
record HostChecks(List<Host.Port> ports, OptionalLong memlockLimitBytes) {

  /** A port that cannot be used is a problem only if no other can. */
  List<Finding> checkPorts() {
    if (ports.isEmpty()) {
      return List.of(
          Finding.problem(
              "devices",
              "This host has no RDMA device. Load the adapter's driver and install"
                  + " ibverbs-providers; in a container, map /dev/infiniband. With no adapter, add"
                  + " Soft-RoCE (rdma link add rxe0 type rxe netdev INTERFACE), or use shm."));
    }
    Finding.Level faultLevel =
        ports.stream().anyMatch(HostChecks::isUsable)
            ? Finding.Level.WARNING
            : Finding.Level.PROBLEM;
    List<Finding> findings = new ArrayList<>();
    for (Host.Port port : ports) {
      findings.add(
          isUsable(port)
              ? Finding.ok(name(port), describe(port))
              : new Finding(faultLevel, name(port), fault(port)));
    }
    return findings;
  }

  /** Checks that a link could listen on the address. */
  Finding listenAddress(Address.Network address) {
    String subject = "address " + address;
    InetAddress local;
    try {
      local = address.resolveLocal().getAddress();
    } catch (LinkException e) {
      return Finding.problem(subject, e.getMessage());
    }
    if (local.isAnyLocalAddress()) {
      return Finding.ok(subject, "Stands for every RDMA device.");
    }
    // A bond's address is on several ports, and one that works is enough.
    Host.Port port =
        ports.stream()
            .filter(each -> each.addresses().contains(local))
            .max(Comparator.comparing(HostChecks::isUsable))
            .orElse(null);
    if (port != null) {
      return isUsable(port)
          ? Finding.ok(subject, "Is on " + name(port) + ".")
          : Finding.problem(subject, "Is on " + name(port) + ". " + fault(port));
    }
    List<InetAddress> usable =
        ports.stream()
            .filter(HostChecks::isUsable)
            .flatMap(each -> each.addresses().stream())
            .distinct()
            .toList();
    return Finding.problem(
        subject,
        local.getHostAddress()
            + " is on no RDMA device of this host. "
            + (usable.isEmpty()
                ? "Give it to the interface of an RDMA device."
                : "Use 0.0.0.0 or one of " + join(usable) + "."));
  }

  /** Checks that the memlock limit lets the named user lock this many bytes. */
  Finding memlock(long neededBytes, String user) {
    String need = user + " would lock about " + Bytes.describe(neededBytes) + ".";
    if (memlockLimitBytes.isEmpty()) {
      return Finding.ok("memlock", "There is no limit. " + need);
    }
    String facts = "The limit is " + Bytes.describe(memlockLimitBytes.getAsLong()) + ". " + need;
    return neededBytes <= memlockLimitBytes.getAsLong()
        ? Finding.ok("memlock", facts)
        : Finding.problem(
            "memlock",
            facts
                + " Raise the limit (shell: ulimit -l; systemd: LimitMEMLOCK=infinity; Docker:"
                + " --ulimit memlock=-1), or lower rdma.ring.bytes and rdma.qp.max.recv.wrs.");
  }

  private static boolean isUsable(Host.Port port) {
    return port.isActive() && !port.isIwarp() && !port.addresses().isEmpty();
  }

  private static String name(Host.Port port) {
    return port.device() + " port " + port.number();
  }

  private static String describe(Host.Port port) {
    return "ACTIVE, %s, MTU %s, on %s with %s."
        .formatted(
            port.linkLayer(),
            port.mtuBytes(),
            String.join(", ", port.interfaces()),
            join(port.addresses()));
  }

  private static String fault(Host.Port port) {
    if (!port.isAccessible()) {
      return "The device cannot be opened. Give this user read and write access to its file in"
          + " /dev/infiniband; in a container, allow it with --device.";
    }
    if (port.isIwarp()) {
      return "The device speaks iWARP, which is not supported. Put it in RoCE mode, or use"
          + " rdma.transport=udp.";
    }
    if (port.state().equals("INIT") || port.state().equals("ARMED")) {
      return "The port is "
          + port.state()
          + ": it has a link, but no subnet manager has set it up. Start opensm on the fabric.";
    }
    String device = port.interfaces().isEmpty() ? "INTERFACE" : port.interfaces().getFirst();
    if (!port.isActive()) {
      return "The port is "
          + port.state()
          + ". Check the cable and the switch, and bring its interface up: ip link set "
          + device
          + " up.";
    }
    return "The port has no IP address, and peers are found by IP address. %s one: ip address add ADDRESS/PREFIX dev %s."
        .formatted(
            port.interfaces().isEmpty() ? "Load ib_ipoib to get an interface, then add" : "Add",
            device);
  }

  private static String join(List<InetAddress> addresses) {
    return addresses.stream().map(InetAddress::getHostAddress).collect(Collectors.joining(", "));
  }
}
