package io.rdmaconnect.transport.verbs.ffi;

import io.rdmaconnect.transport.Host;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What sysfs says of one port. It needs no access to the device. */
record PortFiles(String device, int number) {
  static final Path SYSFS = Path.of("/sys/class/infiniband");

  private static final String ARPHRD_INFINIBAND = "32";
  private static final String UPPER = "upper_";

  /** A device has at least one port, even where sysfs is hidden. */
  static Stream<PortFiles> of(String device) {
    int ports = Math.max(1, list(SYSFS.resolve(device + "/ports")).size());
    return IntStream.rangeClosed(1, ports).mapToObj(number -> new PortFiles(device, number));
  }

  /** Such as ACTIVE, from a file that reads "4: ACTIVE". It is empty if there is no file. */
  String state() {
    return read(home().resolve("state")).replaceFirst(".* ", "");
  }

  String linkLayer() {
    return read(home().resolve("link_layer"));
  }

  /** The port, with the network interfaces that give it addresses. */
  Host.Port toPort(String state, String linkLayer, int mtuBytes) {
    List<String> interfaces = interfaces();
    List<InetAddress> addresses = interfaces.stream().flatMap(PortFiles::addresses).toList();
    return new Host.Port(device, number, state, linkLayer, mtuBytes, interfaces, addresses);
  }

  private Path home() {
    return SYSFS.resolve(device + "/ports/" + number);
  }

  /** RoCE names an interface for each GID. IPoIB's interfaces belong to the same PCI device. */
  private List<String> interfaces() {
    Stream<String> roce = list(home().resolve("gid_attrs/ndevs")).stream().map(PortFiles::read);
    Stream<String> onSameAdapter =
        list(SYSFS.resolve(device + "/device/net")).stream()
            .filter(net -> read(net.resolve("dev_port")).equals(Integer.toString(number - 1)))
            .flatMap(net -> Stream.concat(Stream.of(name(net)), bondsOverIpoib(net)));
    return Stream.concat(roce, onSameAdapter).filter(name -> !name.isEmpty()).distinct().toList();
  }

  /** A bond belongs to no PCI device, and on InfiniBand it has no GID of its own. */
  private static Stream<String> bondsOverIpoib(Path net) {
    if (!read(net.resolve("type")).equals(ARPHRD_INFINIBAND)) {
      return Stream.empty();
    }
    return list(net).stream()
        .map(PortFiles::name)
        .filter(name -> name.startsWith(UPPER))
        .map(name -> name.substring(UPPER.length()));
  }

  private static Stream<InetAddress> addresses(String interfaceName) {
    try {
      NetworkInterface found = NetworkInterface.getByName(interfaceName);
      return found == null ? Stream.empty() : found.inetAddresses();
    } catch (SocketException e) {
      return Stream.empty();
    }
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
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
