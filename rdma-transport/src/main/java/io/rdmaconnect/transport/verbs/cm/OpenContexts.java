package io.rdmaconnect.transport.verbs.cm;

import io.rdmaconnect.transport.linux.Libc;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.verbs.ffi.Rdma;
import io.rdmaconnect.transport.verbs.ffi.Structs.Context;
import io.rdmaconnect.transport.verbs.ffi.Structs.IbvDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Closes devices that have been removed. librdmacm keeps a device open after its last id, and some
 * drivers, Soft-RoCE among them, cannot finish a removal, or add the device again, while any
 * process has it open. Thread-safe, as all links share the contexts.
 */
public final class OpenContexts {
  private static final Map<Integer, Entry> BY_DESCRIPTOR = new HashMap<>();

  /** Lets a link skip the scan, which allocates, while every device is in use. */
  private static boolean anyUnused;

  /** A copy of what is needed of a context, since librdmacm may free one that has no ids. */
  static final class Entry {
    private final int commandDescriptor;
    private final int eventDescriptor;
    private final Path sysfs;
    private int ids;

    private Entry(long context) {
      commandDescriptor = Memory.getInt(context + Context.CMD_FD);
      eventDescriptor = Memory.getInt(context + Context.ASYNC_FD);
      long device = Memory.getLong(context + Context.DEVICE);
      sysfs = Path.of(Memory.getString(device + IbvDevice.DEV_PATH));
    }
  }

  private OpenContexts() {}

  /** Counts an id that has been tied to this context. */
  static synchronized Entry addId(long context) {
    Entry fresh = new Entry(context);
    Entry entry =
        BY_DESCRIPTOR.merge(fresh.commandDescriptor, fresh, (old, _) -> old.ids > 0 ? old : fresh);
    entry.ids++;
    noteUnused();
    return entry;
  }

  static synchronized void removeId(Entry entry) {
    entry.ids--;
    noteUnused();
  }

  public static synchronized void releaseRemoved() {
    if (anyUnused) {
      BY_DESCRIPTOR.values().removeIf(OpenContexts::releaseIfRemoved);
      noteUnused();
    }
  }

  private static void noteUnused() {
    anyUnused = BY_DESCRIPTOR.values().stream().anyMatch(entry -> entry.ids == 0);
  }

  private static boolean releaseIfRemoved(Entry entry) {
    if (entry.ids > 0 || Files.exists(entry.sysfs)) {
      return false;
    }
    // Listing the devices makes librdmacm close those that have gone, unless none is left.
    long devices = Rdma.GET_DEVICES.call(0);
    if (devices != 0) {
      Rdma.FREE_DEVICES.call(devices);
    } else if (isOpenDevice(entry.commandDescriptor)) {
      closeBehindLibrary(entry.eventDescriptor);
      closeBehindLibrary(entry.commandDescriptor);
    }
    return true;
  }

  /** Replaces the descriptor with a harmless one, since librdmacm will close that number later. */
  private static void closeBehindLibrary(int descriptor) {
    long harmless = Libc.EVENTFD.call(0, Libc.O_CLOEXEC);
    if (harmless >= 0) {
      Libc.DUP3.call(harmless, descriptor, Libc.O_CLOEXEC);
      Libc.CLOSE.call(harmless);
    }
  }

  private static boolean isOpenDevice(int descriptor) {
    try {
      Path target = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor));
      return target.toString().contains("/infiniband/uverbs");
    } catch (IOException e) {
      return false;
    }
  }
}
