package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Samples;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The source in a real worker, fed over shared memory as fast as it takes samples. */
final class SourceRows {
  static final String EXAMPLE = "source-throughput";
  private static final int SAMPLES_PER_RECORD = 100;

  /** A new task, producer and topic take longer to reach their pace than a link does. */
  private static final int LENGTH_FACTOR = 3;

  private SourceRows() {}

  static List<Comparison> throughput(Rig rig, Encoding encoding) {
    Rounds rounds =
        WarmWorker.alternate(rig, () -> noWork(rig, encoding), () -> source(rig, encoding, 1));
    return List.of(
        rounds.rate(
            "Source, " + encoding.label() + ": records", "task with no work", Target.atLeast(0.9)));
  }

  /** Beside one sample a record, and beside Kafka's own limit for records of this size. */
  static List<Comparison> samplesPerRecord(Rig rig) {
    Supplier<Terms> product = () -> source(rig, Encoding.AVRO, SAMPLES_PER_RECORD);
    Rounds single = WarmWorker.alternate(rig, () -> producer(rig, 1), product);
    Rounds ready = rig.alternate(1, () -> producer(rig, SAMPLES_PER_RECORD), product);
    String work = "Source, Avro, 100 a record: samples";
    return List.of(
        single.rate(work, "producer, 1 a record", Target.atLeast(3)),
        ready.rate(work, "producer, 100 a record", Target.NONE));
  }

  static ConnectorConfig config(Rig rig, TrialTopic topic, Encoding encoding, String socket) {
    return Tuning.of(EXAMPLE, encoding.applyTo(rig, ConnectorConfig.source(topic.name)))
        .overShm()
        .listening(socket);
  }

  /** A simulator that sleeps when it is held back, since it shares the worker's processors. */
  static Terms sender(String socket) {
    return Terms.NONE
        .with("pipe", "link")
        .with("rdma.transport", "shm")
        .with("rdma.idle.strategy", "sleep")
        .with("to", socket);
  }

  private static Terms source(Rig rig, Encoding encoding, int samplesPerRecord) {
    String socket = rig.freshSocket();
    try (var topic = new TrialTopic(rig)) {
      Terms sent;
      try (var _ =
          rig.worker()
              .create(
                  config(rig, topic, encoding, socket)
                      .with("samples.per.record", samplesPerRecord))) {
        // The sender's rate is that of the acknowledgements, which follow Kafka's.
        sent = rig.agent("simulator").run(Work.SEND, sender(socket).with(timed(rig)));
      }
      topic.requireSamples(sent.number("count"), encoding);
      return sent;
    }
  }

  private static Duration length(Rig rig) {
    return Duration.ofSeconds((long) LENGTH_FACTOR * rig.options.seconds());
  }

  private static Terms timed(Rig rig) {
    return rig.timed().with("millis", length(rig).toMillis());
  }

  private static Terms noWork(Rig rig, Encoding encoding) {
    try (var topic = new TrialTopic(rig);
        var _ =
            rig.worker()
                .create(
                    config(rig, topic, encoding, "unused")
                        .with("connector.class", "NoWorkSource"))) {
      return Terms.NONE.with("rate", topic.growthRate(length(rig)));
    }
  }

  private static Terms producer(Rig rig, int samplesPerRecord) {
    try (var topic = new TrialTopic(rig)) {
      Terms terms =
          Tuning.producer(rig, EXAMPLE, topic)
              .with("bytes", samplesPerRecord * Samples.USUAL_BYTES);
      Terms sent = rig.agent("producer").run(Work.SEND, terms.with(timed(rig)));
      Ends.requireAll(sent.number("count"), topic.size());
      return sent.has("rate") ? sent.with("rate", samplesPerRecord * sent.decimal("rate")) : sent;
    }
  }
}
