package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.logging.LimitedLog;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.transport.InboundStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The feeds of the open connections, and where each starts from. */
final class Feeds implements AutoCloseable {
  /** Of names with no connection, since peers choose the names. Their stored offsets remain. */
  static final int MAX_IDLE_NAMES = 1024;

  private final LimitedLog log = new LimitedLog(LoggerFactory.getLogger(Feeds.class));
  private final SourceConfig config;
  private final int sequenceBits;
  private final OffsetStorageReader offsets;
  private final Outbox outbox;
  private final Tally taskTally;
  private final SampleStructs structs;
  private final Labels labels;
  private final Map<String, NamedStream> streams = new HashMap<>();
  private final SequencedSet<NamedStream> idle = new LinkedHashSet<>();
  private final IdentityHashMap<InboundStream, Feed> byConnection = new IdentityHashMap<>();
  private final List<Feed> open = new ArrayList<>();
  private final List<Feed> awaitingResume = new ArrayList<>();
  private @Nullable Feed recent;

  Feeds(
      SourceConfig config,
      int sequenceBits,
      OffsetStorageReader offsets,
      Outbox outbox,
      Tally taskTally) {
    this.config = config;
    this.sequenceBits = sequenceBits;
    this.offsets = offsets;
    this.outbox = outbox;
    this.taskTally = taskTally;
    structs = new SampleStructs(config.format().signals());
    labels = new Labels(config);
  }

  void connect(InboundStream connection) {
    NamedStream stream = streams.get(connection.name());
    if (stream == null) {
      stream = new NamedStream(connection, config, sequenceBits, taskTally);
      streams.put(stream.name, stream);
      if (!config.isRing()) {
        recall(stream);
      }
    }
    idle.remove(stream);
    var feed = new Feed(connection, stream, config, structs, labels, outbox);
    byConnection.put(connection, feed);
    open.add(feed);
    if (config.isRing()) {
      awaitingResume.add(feed);
    }
  }

  /** A {@code send} peer does not wait, so a failed read costs only the first gap's mark. */
  private void recall(NamedStream stream) {
    try {
      StreamOffset stored = parse(stream, offsets.offset(stream.partition));
      if (stored != null) {
        stream.recall(stored);
      }
    } catch (ConnectException e) {
      log.warn(() -> "Cannot read the offset of '" + stream.name + "' to look for a gap: " + e);
    }
  }

  /** Tells the ring senders that have connected where to begin, with one read for all of them. */
  void resumeSenders() {
    if (awaitingResume.isEmpty()) {
      return;
    }
    Map<Map<String, String>, Map<String, Object>> stored;
    try {
      stored = offsets.offsets(awaitingResume.stream().map(feed -> feed.stream.partition).toList());
    } catch (ConnectException e) {
      log.warn(() -> "Cannot read the stored offsets, so senders wait until Kafka answers: " + e);
      return;
    }
    for (Feed feed : awaitingResume) {
      StreamOffset offset = parse(feed.stream, stored.get(feed.stream.partition));
      feed.stream.noteRingRun(feed.connection.run(), offset);
      feed.run.resume(feed.connection, offset);
    }
    awaitingResume.clear();
  }

  boolean hasResumed(Feed feed) {
    return !awaitingResume.contains(feed);
  }

  private @Nullable StreamOffset parse(NamedStream stream, @Nullable Map<String, Object> stored) {
    try {
      return stored == null ? null : StreamOffset.parse(stored);
    } catch (ConnectException e) {
      log.warn(() -> "Ignoring the stored offset of '" + stream.name + "'. " + e.getMessage());
      return null;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  Feed of(InboundStream connection) {
    if (recent == null || recent.connection != connection) {
      recent =
          Objects.requireNonNull(byConnection.get(connection), "a stream that never connected");
    }
    return recent;
  }

  Collection<Feed> all() {
    return open;
  }

  void disconnect(InboundStream connection) {
    Feed feed = of(connection);
    feed.flush();
    feed.seal();
    byConnection.remove(connection);
    open.remove(feed);
    awaitingResume.remove(feed);
    recent = null;
    feed.stream.disconnect(feed.run);
    if (feed.stream.openConnections == 0) {
      idle.add(feed.stream);
    }
    if (idle.size() > MAX_IDLE_NAMES) {
      NamedStream oldest = idle.removeFirst();
      streams.remove(oldest.name);
      oldest.close();
    }
  }

  @Override
  public void close() {
    streams.values().forEach(NamedStream::close);
  }
}
