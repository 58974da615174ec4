package io.rdmaconnect.lab.machine;

/** The place where an RDMA device exists: this host if it has an active one, else the guest. */
public interface RdmaMachine extends Machine, AutoCloseable {
  /** Whether {@code ./run} found a device or prepared the guest. */
  static boolean isAvailable() {
    return System.getenv(Device.ADDRESS_VARIABLE) != null
        || System.getenv(Guest.IMAGE_VARIABLE) != null;
  }

  /** Opens the place that {@code ./run} chose. A guest gets this many emulated processors. */
  static RdmaMachine open(Workspace workspace, int guestProcessors) {
    String address = System.getenv(Device.ADDRESS_VARIABLE);
    return address == null
        ? Guest.boot(workspace, guestProcessors)
        : new Device(workspace, address);
  }

  /** The device's IPv4 address. */
  String address();

  /** The device's address with a port that nothing in this lab has used, as {@code host:port}. */
  default String freeRdmaAddress() {
    return address() + ":" + Ports.next();
  }

  @Override
  void close();
}
