package io.rdmaconnect.transport.verbs;

/**
 * Makes librdmacm let go of a device that was removed. It closes its context only when it next
 * lists the devices, and until then the kernel may be unable to finish the removal.
 */
final class DeviceChanges {
  private static final long INTERVAL_NANOS = 200_000_000;

  /** Other links may take a while to close their ids on that device. */
  private static final int LISTINGS = 25;

  private int listingsLeft;
  private long lastListingNanos = System.nanoTime();

  void note() {
    listingsLeft = LISTINGS;
  }

  void tick(long nowNanos) {
    if (listingsLeft > 0 && nowNanos - lastListingNanos > INTERVAL_NANOS) {
      listingsLeft--;
      lastListingNanos = nowNanos;
      long devices = Rdma.GET_DEVICES.call(0);
      if (devices != 0) {
        Rdma.FREE_DEVICES.call(devices);
      }
    }
  }
}
