package io.rdmaconnect.cli.receive;

import io.rdmaconnect.common.sequence.SequenceTracker;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.transport.InboundStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a sample's {@link SequenceTracker}: its Kafka key's, or else its sender's. */
final class SequenceTrackers {
  /** Longer keys are told apart by their first bytes, so that keys cannot fill the heap. */
  private static final int MAX_KEY_BYTES = 256;

  /** A file does not name the sender of a line that came on {@code send}. The first goes on. */
  private static final String UNNAMED = "";

  private record KafkaKey(String topic, int partition, @Nullable ByteBuffer key) {}

  private final int sequenceBits;
  private final Map<KafkaKey, SequenceTracker> byKey = new LruMap<>();

  /** By connection, since on {@code send} two senders on one host share a name. */
  private final IdentityHashMap<InboundStream, SequenceTracker> byStream = new IdentityHashMap<>();

  private final Map<String, SequenceTracker> ended = new LruMap<>();

  SequenceTrackers(int sequenceBits) {
    this.sequenceBits = sequenceBits;
  }

  SequenceTracker of(InboundStream stream, JsonLine line) {
    String topic = line.topic();
    if (topic == null) {
      SequenceTracker known = byStream.get(stream);
      return known == null ? begin(stream) : known;
    }
    return ofKey(topic, line);
  }

  /** For a line that the output held at the start. The run is null unless a ring sender gave it. */
  SequenceTracker ofEarlier(JsonLine line, @Nullable Run run) {
    String topic = line.topic();
    if (topic != null) {
      return ofKey(topic, line);
    }
    return ended.computeIfAbsent(
        run == null ? UNNAMED : run.stream(), _ -> new SequenceTracker(sequenceBits));
  }

  private SequenceTracker ofKey(String topic, JsonLine line) {
    byte[] key = line.key();
    ByteBuffer start =
        key == null
            ? null
            : ByteBuffer.wrap(key.length > MAX_KEY_BYTES ? Arrays.copyOf(key, MAX_KEY_BYTES) : key);
    return byKey.computeIfAbsent(
        new KafkaKey(topic, line.partition(), start), _ -> new SequenceTracker(sequenceBits));
  }

  void end(InboundStream stream) {
    SequenceTracker sequences = byStream.remove(stream);
    if (sequences != null) {
      ended.put(stream.name(), sequences);
    }
  }

  private SequenceTracker begin(InboundStream stream) {
    SequenceTracker earlier =
        ended.remove(ended.containsKey(stream.name()) ? stream.name() : UNNAMED);
    SequenceTracker sequences = earlier == null ? new SequenceTracker(sequenceBits) : earlier;
    sequences.reconnected();
    byStream.put(stream, sequences);
    return sequences;
  }
}
