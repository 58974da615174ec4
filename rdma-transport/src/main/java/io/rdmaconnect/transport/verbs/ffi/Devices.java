package io.rdmaconnect.transport.verbs.ffi;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rdmaconnect.transport.Host;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.verbs.ffi.Structs.IbvDevice;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Lists this host's RDMA ports, and says why one cannot be used. */
public final class Devices {
  private static final Path DEVICE_FILES = Path.of("/dev/infiniband");
  private static final List<String> STATES_BEFORE_ACTIVE = List.of("DOWN", "INIT", "ARMED");

  private Devices() {}

  public static List<Host.Port> ports() {
    var _ = Rdma.LIBRARY.symbol("rdma_create_id");
    return ofEachDevice(Devices::queryPorts);
  }

  /**
   * Cause and remedy, if every port that matches is down. A spare port with no cable is no cause.
   * It opens no device, so a link's thread may ask after each failure.
   */
  public static Optional<String> downPort(Predicate<Host.Port> concerned) {
    List<Host.Port> ports = ofEachDevice(Devices::readPorts).stream().filter(concerned).toList();
    return ports.stream().allMatch(port -> STATES_BEFORE_ACTIVE.contains(port.state()))
        ? ports.stream().findFirst().map(port -> portIsDown(port.device(), port.number()))
        : Optional.empty();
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
    return Files.isDirectory(PortFiles.SYSFS)
        ? LinkException.passing("This host has no RDMA device that can be used." + remedy)
        : LinkException.permanent(
            "This host has no RDMA device, and its kernel has no RDMA driver loaded." + remedy);
  }

  /**
   * Whether a file in {@code /dev/infiniband} is closed to this process. Ask before the libraries
   * do: they wait five seconds for udev to make another, and then report some other error.
   */
  public static boolean isForbidden(String deviceFile) {
    try {
      FileChannel.open(DEVICE_FILES.resolve(deviceFile), READ, WRITE).close();
      return false;
    } catch (IOException e) {
      // A container's list of devices gives EPERM, which has no exception of its own.
      return e instanceof AccessDeniedException
          || String.valueOf(e.getMessage()).endsWith(Errno.describe(Errno.EPERM));
    }
  }

  private static List<Host.Port> ofEachDevice(LongFunction<List<Host.Port>> portsOfDevice) {
    long list = Ibv.GET_DEVICE_LIST.call(0);
    if (list == 0) {
      return List.of();
    }
    try {
      List<Host.Port> ports = new ArrayList<>();
      for (long entry = list; Memory.getLong(entry) != 0; entry += Long.BYTES) {
        ports.addAll(portsOfDevice.apply(Memory.getLong(entry)));
      }
      return List.copyOf(ports);
    } finally {
      Ibv.FREE_DEVICE_LIST.call(list);
    }
  }

  private static List<Host.Port> readPorts(long handle) {
    return PortFiles.of(name(handle))
        .map(files -> files.toPort(files.state(), files.linkLayer(), 0))
        .toList();
  }

  private static List<Host.Port> queryPorts(long handle) {
    Path verbsInSysfs = Path.of(Memory.getString(handle + IbvDevice.DEV_PATH));
    boolean forbidden = isForbidden(String.valueOf(verbsInSysfs.getFileName()));
    long context = forbidden ? 0 : Ibv.OPEN_DEVICE.call(handle);
    if (context == 0) {
      return PortFiles.of(name(handle))
          .map(files -> files.toPort("INACCESSIBLE", files.linkLayer(), 0))
          .toList();
    }
    try {
      Device device = Device.of(context);
      boolean iwarp = Memory.getInt(handle + IbvDevice.TRANSPORT_TYPE) == Ibv.IBV_TRANSPORT_IWARP;
      return IntStream.rangeClosed(1, device.ports())
          .mapToObj(number -> queryPort(device, number, iwarp))
          .toList();
    } finally {
      Ibv.CLOSE_DEVICE.call(context);
    }
  }

  private static Host.Port queryPort(Device device, int number, boolean iwarp) {
    Device.Port port = device.port(number);
    String linkLayer = port.ethernet() ? "Ethernet" : "InfiniBand";
    return new PortFiles(device.name(), number)
        .toPort(stateName(port.state()), iwarp ? "iWARP" : linkLayer, port.mtuBytes());
  }

  private static String name(long handle) {
    return Memory.getString(Ibv.GET_DEVICE_NAME.call(handle));
  }

  private static String stateName(int state) {
    return switch (state) {
      case Ibv.IBV_PORT_ACTIVE -> "ACTIVE";
      case Ibv.IBV_PORT_ARMED -> "ARMED";
      case Ibv.IBV_PORT_INIT -> "INIT";
      default -> "DOWN";
    };
  }
}
