package io.rdmaconnect.cli.receive;

import java.util.LinkedHashMap;
import java.util.Map;

/** Evicts the least recently used entry. Peers choose the keys, so the map must be bounded. */
final class LruMap<K, V> extends LinkedHashMap<K, V> {
  private static final long serialVersionUID = 1;
  private static final int MAX_ENTRIES = 16_384;

  LruMap() {
    super(16, 0.75f, true);
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > MAX_ENTRIES;
  }
}
