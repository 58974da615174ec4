package io.rdmaconnect.transport.link;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.spi.NanoClock;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a link's status and writes its log lines. Any thread may read it. */
@SuppressWarnings("NonAtomicVolatileUpdate") // The link's thread alone writes.
final class StatusReporter {
  private static final Logger LOG = LoggerFactory.getLogger("io.rdmaconnect.transport.Link");
  private static final long QUIET_NANOS = 30_000_000_000L;
  private static final int MAX_RECENT_WARNINGS = 32;

  final String name;
  private final NanoClock clock;
  private final Map<String, Long> recentWarnings = new LinkedHashMap<>();
  private volatile String detail = "Starting.";
  private volatile String limits = "";
  private volatile @Nullable LinkException failure;
  private volatile boolean closed;
  private volatile boolean listening;
  private volatile int peers;
  private volatile long connections;
  private volatile long faults;

  StatusReporter(String name, NanoClock clock) {
    this.clock = clock;
    this.name = SafeText.oneLine(name);
  }

  void listening(boolean everywhere) {
    listening = everywhere;
  }

  void waiting(String forWhat) {
    if (peers == 0) {
      detail = forWhat;
    }
    LOG.info("{}: {}", name, forWhat);
  }

  void connected(String peer) {
    connections++;
    detail = "Connected to " + peer + ".";
    peers++;
    LOG.info("{}: Connected to {}.", name, peer);
  }

  void disconnected(String peer, boolean wasConnected, LinkException why) {
    String message = "The connection to " + peer + " has ended. " + why.getMessage();
    if (why.isOrderly()) {
      detail = message;
      LOG.info("{}: {}", name, message);
    } else {
      fault(message);
    }
    peers -= wasConnected ? 1 : 0;
  }

  /** Counts every fault. In 30 seconds it warns of each message once, and of 32 in all. */
  void fault(String message) {
    detail = message;
    faults++;
    long now = clock.nanoTime();
    recentWarnings.values().removeIf(loggedAt -> now - loggedAt > QUIET_NANOS);
    if (recentWarnings.size() < MAX_RECENT_WARNINGS
        && recentWarnings.putIfAbsent(message, now) == null) {
      LOG.warn("{}: {}", name, message);
    } else {
      LOG.debug("{}: {}", name, message);
    }
  }

  /** Warns once, and keeps the message after whatever else the status says. */
  void limited(String message) {
    if (!limits.contains(message)) {
      limits += " " + message;
      LOG.warn("{}: {}", name, message);
    }
  }

  void failed(LinkException fault) {
    detail = fault.getMessage();
    failure = fault;
  }

  void closed() {
    listening = false;
    closed = true;
  }

  boolean isOver() {
    return closed || failure != null;
  }

  void throwIfOver() {
    LinkException fault = failure;
    if (fault != null) {
      throw LinkException.permanent(fault.getMessage(), fault);
    }
    if (closed) {
      throw LinkException.permanent("The link is closed.");
    }
  }

  long connections() {
    return connections;
  }

  LinkStatus status(long reconnects, long stalls, long bufferedBytes, long capacityBytes) {
    LinkException fault = failure;
    int connected = peers;
    LinkState state = connected > 0 ? LinkState.CONNECTED : LinkState.WAITING;
    if (fault != null) {
      state = LinkState.FAILED;
    } else if (closed) {
      state = LinkState.CLOSED;
    }
    return new LinkStatus(
        state,
        fault != null ? fault.getMessage() : detail + limits,
        listening,
        connected,
        connections,
        reconnects,
        faults,
        stalls,
        bufferedBytes,
        capacityBytes);
  }
}
