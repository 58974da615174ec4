package io.rdmaconnect.transport.verbs.ffi;

import io.rdmaconnect.transport.Host;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Memory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists this host's RDMA ports, with the network interfaces that give them addresses. */
public final class Devices {
  private static final Path SYSFS = Path.of("/sys/class/infiniband");

  private Devices() {}

  public static List<Host.Port> ports() {
    var _ = Rdma.LIBRARY.symbol("rdma_create_id");
    long list = Ibv.GET_DEVICE_LIST.call(0);
    if (list == 0) {
      return List.of();
    }
    try {
      List<Host.Port> ports = new ArrayList<>();
      for (long entry = list; Memory.getLong(entry) != 0; entry += Long.BYTES) {
        addPorts(Memory.getLong(entry), ports);
      }
      return List.copyOf(ports);
    } finally {
      Ibv.FREE_DEVICE_LIST.call(list);
    }
  }

  /** Cause and remedy, if one of the ports that match is not active. */
  public static Optional<String> downPort(Predicate<Host.Port> concerned) {
    return ports().stream()
        .filter(port -> !port.isActive())
        .filter(concerned)
        .findFirst()
        .map(port -> portIsDown(port.device(), port.number()));
  }

  public static String portIsDown(String device, int port) {
    return "Port %d of %s is down. Check the cable, the switch and the subnet manager."
        .formatted(port, device);
  }

  /** The fault of a host on which rdma_cm finds no device. */
  public static LinkException none() {
    String remedy =
        " Load the adapter's driver and rdma_ucm, and in a container map /dev/infiniband. With no"
            + " adapter, add a Soft-RoCE device (rdma link add rxe0 type rxe netdev eth0), or use"
            + " rdma.transport=shm.";
    return Files.isDirectory(SYSFS)
        ? LinkException.passing("This host has no RDMA device that can be used." + remedy)
        : LinkException.permanent(
            "This host has no RDMA device, and its kernel has no RDMA driver loaded." + remedy);
  }

  private static void addPorts(long handle, List<Host.Port> ports) {
    long context = Check.pointer(Ibv.OPEN_DEVICE.call(handle), "open a device in /dev/infiniband");
    try {
      Device device = Device.of(context);
      for (int number = 1; number <= device.ports(); number++) {
        Device.Port port = device.port(number);
        List<String> interfaces = interfaces(device.name(), number);
        ports.add(
            new Host.Port(
                device.name(),
                number,
                stateName(port.state()),
                port.ethernet() ? "Ethernet" : "InfiniBand",
                port.mtuBytes(),
                interfaces,
                interfaces.stream().flatMap(Devices::addresses).toList()));
      }
    } finally {
      Ibv.CLOSE_DEVICE.call(context);
    }
  }

  private static String stateName(int state) {
    return switch (state) {
      case Ibv.IBV_PORT_ACTIVE -> "ACTIVE";
      case Ibv.IBV_PORT_ARMED -> "ARMED";
      case Ibv.IBV_PORT_INIT -> "INIT";
      default -> "DOWN";
    };
  }

  /** RoCE names an interface for each GID. IPoIB's interfaces belong to the same PCI device. */
  private static List<String> interfaces(String device, int port) {
    Path home = SYSFS.resolve(device);
    Stream<String> roce =
        list(home.resolve("ports/" + port + "/gid_attrs/ndevs")).stream().map(Devices::read);
    Stream<String> onSameAdapter =
        list(home.resolve("device/net")).stream()
            .filter(net -> read(net.resolve("dev_port")).equals(Integer.toString(port - 1)))
            .map(net -> String.valueOf(net.getFileName()));
    return Stream.concat(roce, onSameAdapter).filter(name -> !name.isEmpty()).distinct().toList();
  }

  private static Stream<InetAddress> addresses(String interfaceName) {
    try {
      NetworkInterface found = NetworkInterface.getByName(interfaceName);
      return found == null ? Stream.empty() : found.inetAddresses();
    } catch (SocketException e) {
      return Stream.empty();
    }
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    } catch (IOException e) {
      return List.of();
    }
  }

  /** Reading an unused entry of the GID table fails, which is normal. */
  private static String read(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException e) {
      return "";
    }
  }
}
