package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.StreamCounters;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The open streams, and each name's counts. Only the counts may be read from another thread. */
public final class Streams {
  private static final int MAX_ENDED_NAMES = 1024;

  private final List<Stream> open = new ArrayList<>();
  private final BitSet ids = new BitSet();
  private final Map<String, Counts> byName = new LinkedHashMap<>(16, 0.75f, true);
  private volatile List<StreamCounters> counters = List.of();
  private volatile long reconnects;

  /** Any thread. */
  public List<StreamCounters> counters() {
    return counters;
  }

  /** Any thread. */
  public long reconnects() {
    return reconnects;
  }

  public @Nullable Stream openNamed(String name) {
    for (int i = 0; i < open.size(); i++) {
      if (open.get(i).name().equals(name)) {
        return open.get(i);
      }
    }
    return null;
  }

  public int openCount() {
    return open.size();
  }

  List<Stream> open() {
    return open;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes it.
  Stream add(Stream.Sender sender, Runnable wakeLink) {
    Counts counts = byName.get(sender.name());
    if (counts == null) {
      forgetOldestEndedName();
      counts = new Counts(sender.name());
      byName.put(sender.name(), counts);
      counters = List.copyOf(byName.values());
    } else if (counts.open() < counts.connections()) {
      reconnects++;
    }
    counts.opened();
    Stream stream = new Stream(ids.nextClearBit(0), sender, counts, wakeLink);
    ids.set(stream.id);
    open.add(stream);
    return stream;
  }

  void remove(Stream stream) {
    open.remove(stream);
    ids.clear(stream.id);
    stream.counts.closed();
  }

  private void forgetOldestEndedName() {
    if (byName.size() >= open.size() + MAX_ENDED_NAMES) {
      byName.values().stream()
          .filter(counts -> counts.open() == 0)
          .findFirst()
          .ifPresent(counts -> byName.remove(counts.name()));
    }
  }
}
