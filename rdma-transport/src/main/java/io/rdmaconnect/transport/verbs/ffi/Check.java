package io.rdmaconnect.transport.verbs.ffi;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Errno;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the ways in which verbs calls fail into exceptions. */
public final class Check {
  private static final Logger LOG = LoggerFactory.getLogger(Check.class);

  private Check() {}

  /** For a call that returns NULL and sets {@code errno}. */
  public static long pointer(long result, String attempt) {
    if (result == 0) {
      throw failure(Errno.last(), attempt);
    }
    return result;
  }

  /** For a call that returns -1 and sets {@code errno}. */
  public static void errno(long result, String attempt) {
    if (result != 0) {
      throw failure(Errno.last(), attempt);
    }
  }

  /** For a call that returns its error number. */
  public static void result(long result, String attempt) {
    if (result != 0) {
      throw failure((int) Math.abs(result), attempt);
    }
  }

  /**
   * For a call that frees something. It only logs, so that the rest is still freed. EIO means that
   * the adapter was removed, and that the kernel has freed the object already.
   */
  public static void freed(long result, String what) {
    if (result != 0 && Math.abs(result) != Errno.EIO) {
      LOG.warn("Cannot free {}: {}.", what, Errno.describe((int) Math.abs(result)));
    }
  }

  public static LinkException failure(int errno, String attempt) {
    String remedy =
        switch (errno) {
          case Errno.ENOMEM ->
              "Queues count as locked memory: make them smaller, or raise the memlock limit.";
          case Errno.EMFILE -> "Raise the limit on open files (ulimit -n).";
          default -> "Check the device with `rdma-connect doctor`.";
        };
    return LinkException.passing(
        "Cannot " + attempt + ": " + Errno.describe(errno) + ". " + remedy);
  }
}
