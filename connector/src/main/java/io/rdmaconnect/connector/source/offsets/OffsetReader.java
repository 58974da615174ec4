package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.transport.InboundStream;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads streams' stored offsets. One that is missing or malformed reads as null. */
public final class OffsetReader {
  private final RateLimitedLog log = new RateLimitedLog(LoggerFactory.getLogger(getClass())::warn);
  private final OffsetStorageReader storage;
  private final IdentityHashMap<InboundStream, Consumer<@Nullable StreamOffset>> pending =
      new IdentityHashMap<>();

  public OffsetReader(OffsetStorageReader storage) {
    this.storage = storage;
  }

  /** Tries once, for a sender that does not wait. A failure costs only the first gap's header. */
  Map<Integer, StreamOffset> readSlotsNow(String stream, int slots) {
    var partitions =
        IntStream.range(0, slots).mapToObj(it -> StreamOffset.partition(stream, it)).toList();
    Map<Integer, StreamOffset> found = new HashMap<>();
    try {
      Map<Map<String, Object>, Map<String, Object>> stored = storage.offsets(partitions);
      for (int slot = 0; slot < slots; slot++) {
        StreamOffset offset = parse(stream, stored.get(partitions.get(slot)));
        if (offset != null) {
          found.put(slot, offset);
        }
      }
    } catch (ConnectException e) {
      log.warn(() -> "Cannot read the offset of '" + stream + "' to look for a gap: " + e);
    }
    return found;
  }

  /** The counts of this run in any of its stream's stored offsets, or zeros. */
  public RunCounts countsOf(String stream, long run, int slots) {
    return readSlotsNow(stream, slots).values().stream()
        .flatMap(offset -> Stream.ofNullable(offset.run == run ? offset.counts : null))
        .findFirst()
        .orElse(RunCounts.ZERO);
  }

  /** Gives the callback the offset in the first {@link #readPending} that succeeds. */
  void readLater(InboundStream connection, Consumer<@Nullable StreamOffset> callback) {
    pending.put(connection, callback);
  }

  void cancel(InboundStream connection) {
    pending.remove(connection);
  }

  public boolean isPending(InboundStream connection) {
    return pending.containsKey(connection);
  }

  /** Reads all pending offsets in one call, since each call waits for Kafka. */
  public void readPending() {
    if (pending.isEmpty()) {
      return;
    }
    var partitions =
        pending.keySet().stream().map(it -> StreamOffset.partition(it.name())).toList();
    Map<Map<String, Object>, Map<String, Object>> stored;
    try {
      stored = storage.offsets(partitions);
    } catch (ConnectException e) {
      log.warn(() -> "Cannot read the stored offsets, so senders wait until Kafka answers: " + e);
      return;
    }
    pending.forEach(
        (connection, callback) -> {
          String stream = connection.name();
          callback.accept(parse(stream, stored.get(StreamOffset.partition(stream))));
        });
    pending.clear();
  }

  private @Nullable StreamOffset parse(String stream, @Nullable Map<String, Object> stored) {
    try {
      return stored == null ? null : StreamOffset.parse(stored);
    } catch (ConnectException e) {
      log.warn(() -> "Ignoring the stored offset of '" + stream + "'. " + e.getMessage());
      return null;
    }
  }
}
