package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.Description;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A sender's descriptions by their ids, which count from 0. Each connection is sent them all. The
 * user's thread adds, and the link's thread reads.
 */
public final class SentDescriptions {
  /**
   * The id that a record names when there was no room for its description. No description has it.
   */
  static final int UNDESCRIBED = -1;

  private static final int MAX_COUNT = 1024;

  private final List<byte[]> encoded = new CopyOnWriteArrayList<>();
  private final Map<Description, Integer> ids = new HashMap<>();
  private long bytes;
  private @Nullable Description last;
  private int lastId;

  /** The first describes each record that names none. */
  public SentDescriptions(List<Description> first) {
    (first.isEmpty() ? List.of(Description.NONE) : first).forEach(this::idOf);
  }

  @SuppressWarnings("ReferenceEquality") // Equality would compare the whole list of signals.
  int idOf(@Nullable Description description) {
    if (description == null) {
      return 0;
    }
    if (description != last) {
      Integer known = ids.get(description);
      lastId = known != null ? known : add(description);
      last = description;
    }
    return lastId;
  }

  private int add(Description description) {
    byte[] fields = DescriptionLayout.encode(description);
    if (encoded.size() == MAX_COUNT || bytes + fields.length > DescriptionLayout.MAX_BYTES) {
      return UNDESCRIBED;
    }
    bytes += fields.length;
    ids.put(description, encoded.size());
    encoded.add(fields);
    return encoded.size() - 1;
  }

  public int count() {
    return encoded.size();
  }

  /** Empty for a description that says nothing. */
  public byte[] bytesOf(int id) {
    return encoded.get(id);
  }
}
