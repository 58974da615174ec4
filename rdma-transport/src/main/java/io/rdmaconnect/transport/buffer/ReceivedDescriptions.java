package io.rdmaconnect.transport.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.InboundRecord;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One connection's descriptions. The link's thread adds each before any record that needs it. */
public final class ReceivedDescriptions {
  private final Map<Integer, Description> byId = new ConcurrentHashMap<>();
  private final Map<ByteBuffer, Description> byKey = new ConcurrentHashMap<>();
  private volatile @Nullable Description first;

  /** The link's count of all such bytes, and this connection's share of it. */
  private @Nullable AtomicLong budget;

  private long reservedBytes;

  void reserved(AtomicLong ofLink, int bytes) {
    budget = ofLink;
    reservedBytes += bytes;
  }

  /** Once the connection has ended, by the last thread that needs its descriptions. */
  public void release() {
    if (budget != null) {
      budget.addAndGet(-reservedBytes);
      budget = null;
    }
  }

  public void add(int id, Description description) {
    byId.put(id, description);
    if (!description.key().isEmpty()) {
      byKey.put(ByteBuffer.wrap(description.key().getBytes(UTF_8)), description);
    }
    if (id == 0) {
      first = description;
    }
  }

  @Nullable Description first() {
    return first;
  }

  @Nullable Description of(InboundRecord record) {
    int id = record.descriptionId();
    if (id != 0) {
      return byId.get(id);
    }
    byte[] key = byKey.isEmpty() ? null : record.key();
    Description ofKey = key == null ? null : byKey.get(ByteBuffer.wrap(key));
    return ofKey != null ? ofKey : first;
  }
}
