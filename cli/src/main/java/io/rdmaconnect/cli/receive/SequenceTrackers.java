package io.rdmaconnect.cli.receive;

import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.transport.InboundStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Sequences} that a sample belongs to: its Kafka key's, or else its sender's. */
final class SequenceTrackers {
  /** Longer keys are told apart by their first bytes, so that keys cannot fill the heap. */
  private static final int MAX_KEY_BYTES = 256;

  private record KafkaKey(String topic, int partition, @Nullable ByteBuffer key) {}

  private final int sequenceBits;
  private final Map<KafkaKey, Sequences> byKey = new LruMap<>();

  /** By connection, since on {@code send} two senders on one host share a name. */
  private final IdentityHashMap<InboundStream, Sequences> byStream = new IdentityHashMap<>();

  private final Map<String, Sequences> ended = new LruMap<>();

  SequenceTrackers(int sequenceBits) {
    this.sequenceBits = sequenceBits;
  }

  Sequences of(InboundStream stream, JsonLine line) {
    String topic = line.topic();
    if (topic == null) {
      Sequences known = byStream.get(stream);
      return known == null ? begin(stream) : known;
    }
    byte[] key = line.key();
    ByteBuffer start =
        key == null
            ? null
            : ByteBuffer.wrap(key.length > MAX_KEY_BYTES ? Arrays.copyOf(key, MAX_KEY_BYTES) : key);
    return byKey.computeIfAbsent(
        new KafkaKey(topic, line.partition(), start), _ -> new Sequences(sequenceBits));
  }

  void end(InboundStream stream) {
    Sequences sequences = byStream.remove(stream);
    if (sequences != null) {
      sequences.reconnected();
      ended.put(stream.name(), sequences);
    }
  }

  private Sequences begin(InboundStream stream) {
    Sequences earlier = ended.remove(stream.name());
    Sequences sequences = earlier == null ? new Sequences(sequenceBits) : earlier;
    byStream.put(stream, sequences);
    return sequences;
  }
}
