package io.rdmaconnect.connector.source;

import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.StreamCounters;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Sums a link's counts over its streams, including the streams that the link has forgotten. */
final class LinkTotals {
  /** What the link counts for each stream name. */
  enum LinkCount {
    RECEIVED,
    BYTES,
    DROPPED,
    REJECTED,
    BUFFERED,
    TAKEN;

    long of(StreamCounters counters) {
      return switch (this) {
        case RECEIVED -> counters.received();
        case BYTES -> counters.bytes();
        case DROPPED -> counters.dropped();
        case REJECTED -> counters.rejected();
        case BUFFERED -> counters.buffered();
        case TAKEN -> counters.taken();
      };
    }
  }

  private final Inbound link;
  private final Set<StreamCounters> known = new HashSet<>();
  private final Map<LinkCount, Long> forgotten = new EnumMap<>(LinkCount.class);

  LinkTotals(Inbound link) {
    this.link = link;
  }

  synchronized long sum(LinkCount count) {
    refresh();
    return forgotten.getOrDefault(count, 0L) + known.stream().mapToLong(count::of).sum();
  }

  synchronized void refresh() {
    Set<StreamCounters> listed = new HashSet<>(link.streams());
    known.addAll(listed);
    for (var each = known.iterator(); each.hasNext(); ) {
      StreamCounters counters = each.next();
      if (!listed.contains(counters) && counters.buffered() == 0) {
        for (LinkCount count : LinkCount.values()) {
          forgotten.merge(count, count.of(counters), Long::sum);
        }
        each.remove();
      }
    }
  }
}
