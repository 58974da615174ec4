package io.rdmaconnect.cli.recording;

import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.formats.Signals;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;

/** Reads the samples that come to a topic from now on. */
public final class LiveReader implements AutoCloseable {
  private static final int MAX_RUNS = 4096;

  /** Sees each new sample. The sender is one object for each run. */
  public interface Listener {
    void sample(Object sender, StoredSample sample, long missingBefore);
  }

  private record Sender(SampleDecoder decoder, RepeatFilter filter) {}

  private final Cluster cluster;
  private final Consumer<byte[], byte[]> consumer;
  private final Predicate<String> isWanted;
  private final RunKey.Reader keys;
  private final Map<Long, Signals> recorded = new HashMap<>();
  private final SequencedMap<RunKey, Sender> senders = new LinkedHashMap<>();

  public LiveReader(Cluster cluster, String topic, Predicate<String> isWantedStream) {
    this.cluster = cluster;
    isWanted = isWantedStream;
    keys = new RunKey.Reader(cluster.values);
    for (RunRecord run : RunCatalog.read(cluster, each -> each.place().topic().equals(topic))) {
      recorded.put(
          run.identity().run(),
          new StoredRun(new RunKey(run.identity().stream(), run.identity().run()), List.of(), run)
              .recordedSignals());
    }
    List<Span> spans = cluster.spansOfNamed(topic);
    consumer = cluster.borrow();
    consumer.assign(spans.stream().map(Span::partition).toList());
    spans.forEach(span -> consumer.seek(span.partition(), span.end()));
  }

  public void poll(Duration wait, Listener listener) {
    try {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
        RunKey key = keys.of(record);
        if (key != null && isWanted.test(key.stream())) {
          read(record, senderOf(key), listener);
        }
      }
    } catch (KafkaException e) {
      throw cluster.explain(e);
    }
  }

  private Sender senderOf(RunKey key) {
    if (senders.size() > MAX_RUNS) {
      senders.pollFirstEntry();
    }
    return senders.computeIfAbsent(
        key,
        _ ->
            new Sender(
                new SampleDecoder(
                    cluster.values, recorded.getOrDefault(key.run(), Signals.UNDECLARED)),
                new RepeatFilter()));
  }

  private static void read(
      ConsumerRecord<byte[], byte[]> record, Sender sender, Listener listener) {
    sender.decoder().open(record, 0);
    for (StoredSample next; (next = sender.decoder().next()) != null; ) {
      long step = sender.filter().stepTo(next);
      if (step != RepeatFilter.REPEAT) {
        sender.filter().take(next);
        listener.sample(sender, next, step);
      }
    }
  }

  @Override
  public void close() {
    cluster.giveBack(consumer);
  }
}
