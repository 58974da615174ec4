package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The source in a real worker, fed over shared memory as fast as it takes samples. */
final class SourceRows {
  static final String EXAMPLE = "source-throughput";

  /** A new task, producer and topic take longer to reach their pace than a link does. */
  private static final int LENGTH_FACTOR = 2;

  private SourceRows() {}

  static List<Comparison> throughput(Rig rig, Encoding encoding) {
    Rounds rounds =
        WarmWorker.alternate(
            rig,
            () -> noWork(rig, encoding),
            () -> source(rig, encoding, UnaryOperator.identity(), Terms.NONE));
    return List.of(
        rounds.rate(
            "Source, " + encoding.label() + ": records", "task with no work", Target.atLeast(0.9)));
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

  /** One trial. It gives the sender's result, and the topic's {@code bytes} for each sample. */
  static Terms source(
      Rig rig, Encoding encoding, UnaryOperator<ConnectorConfig> change, Terms ofSender) {
    String socket = rig.freshSocket();
    try (var topic = new TrialTopic(rig)) {
      Terms sent;
      try (var _ = rig.worker().create(change.apply(config(rig, topic, encoding, socket)))) {
        // The sender's rate is that of the acknowledgements, which follow Kafka's.
        sent =
            rig.agent("simulator").run(Work.SEND, sender(socket).with(timed(rig)).with(ofSender));
      }
      topic.requireSamples(sent.number("count"), encoding);
      return sent.with("bytes", (double) topic.bytes() / sent.decimal("count"));
    }
  }

  /** Puts this many samples into a topic, for the rows that read one. */
  static void fill(Rig rig, Function<String, ConnectorConfig> onSocket, Terms ofSender) {
    String socket = rig.freshSocket();
    try (var _ = rig.worker().create(onSocket.apply(socket))) {
      var _ = rig.agent("simulator").run(Work.SEND, sender(socket).with(ofSender));
    }
  }

  private static Duration length(Rig rig) {
    return Duration.ofSeconds((long) LENGTH_FACTOR * rig.options.seconds());
  }

  static Terms timed(Rig rig) {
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
}
