package io.rdmaconnect.transport.link;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.transport.Cidr;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the halves of this process's closed loops. A loop starts when it has both, and runs until
 * it has neither. A half that finds its place taken waits, since Connect may start a task before
 * its predecessor has stopped.
 */
final class ClosedLoops {
  /** What two halves must agree on. */
  private record Key(String name, LinkSettings.Addresses addresses, List<Cidr> allowedPeers) {
    static Key of(DuplexDriver half) {
      LinkSettings settings = half.settings;
      return new Key(settings.duplexName(), settings.addresses(), settings.guards().allowedPeers());
    }
  }

  /** In order of arrival. Its lock guards both collections. */
  private static final List<DuplexDriver> HALVES = new ArrayList<>();

  private static final Map<Key, ClosedLoop> LOOPS = new HashMap<>();

  private ClosedLoops() {}

  static void join(DuplexDriver half) {
    synchronized (HALVES) {
      HALVES.add(half);
      Key key = Key.of(half);
      // A loop that has failed has failed its halves too, and new ones start afresh.
      LOOPS.computeIfPresent(key, (_, loop) -> loop.isOver() ? null : loop);
      pair(key);
    }
  }

  static void leave(DuplexDriver half) {
    ClosedLoop unused;
    synchronized (HALVES) {
      if (!HALVES.remove(half)) {
        return;
      }
      unused = pair(Key.of(half));
    }
    // Outside the lock, since saying goodbye takes time.
    if (unused != null) {
      unused.close();
    }
  }

  /** Gives the key's loop its halves, and returns that loop if it has none left. */
  private static @Nullable ClosedLoop pair(Key key) {
    DuplexDriver source = first(key, Direction.INBOUND);
    DuplexDriver sink = first(key, Direction.OUTBOUND);
    ClosedLoop loop = LOOPS.get(key);
    if (loop != null) {
      loop.setHalves(source, sink);
    } else if (source != null && sink != null) {
      LOOPS.put(key, ClosedLoop.start(source, sink));
    }
    HALVES.stream()
        .filter(half -> half.settings.duplexName().equals(key.name()))
        .forEach(half -> half.report.lacks(whatIsLacking(half)));
    return source == null && sink == null ? LOOPS.remove(key) : null;
  }

  private static @Nullable DuplexDriver first(Key key, Direction direction) {
    return HALVES.stream()
        .filter(
            half ->
                half.role().direction() == direction
                    && Key.of(half).equals(key)
                    && !half.report.isOver())
        .findFirst()
        .orElse(null);
  }

  /** Why this half has no closed loop, or nothing if it has one. */
  private static String whatIsLacking(DuplexDriver half) {
    Key key = Key.of(half);
    Direction own = half.role().direction();
    Direction other = own == Direction.INBOUND ? Direction.OUTBOUND : Direction.INBOUND;
    String name = "rdma.duplex.name " + SafeText.quote(key.name());
    if (!half.equals(first(key, own))) {
      return "Another %s has the %s and these addresses. Stop that one, or choose another name."
          .formatted(kind(own), name);
    }
    if (first(key, other) != null) {
      return "";
    }
    boolean differs =
        HALVES.stream()
            .anyMatch(
                each ->
                    each.role().direction() == other
                        && each.settings.duplexName().equals(key.name())
                        && !Key.of(each).equals(key));
    return differs
        ? "The %s with the %s has other addresses. Give both the same rdma.listen, rdma.connect and rdma.allowed.peers."
            .formatted(kind(other), name)
        : "Waiting for a %s with the %s. Start it, and on this same worker: a connection cannot be shared between processes."
            .formatted(kind(other), name);
  }

  private static String kind(Direction direction) {
    return direction == Direction.INBOUND ? "source" : "sink";
  }
}
