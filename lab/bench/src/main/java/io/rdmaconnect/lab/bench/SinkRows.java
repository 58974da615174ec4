package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Wait;
import java.nio.file.Path;
import java.util.List;

/** The sink in a real worker, reading a full topic to a receiver on shared memory. */
final class SinkRows {
  static final String EXAMPLE = "sink-throughput";

  private SinkRows() {}

  static List<Comparison> throughput(Rig rig, Encoding encoding) {
    long count = (encoding == Encoding.BYTES ? 3_000_000L : 600_000L) * rig.options.seconds();
    try (var topic = new TrialTopic(rig)) {
      SourceRows.fill(
          rig,
          socket -> SourceRows.config(rig, topic, encoding, socket),
          Terms.NONE.with("count", count));
      Rounds rounds =
          WarmWorker.alternate(
              rig,
              () -> noWork(rig, config(rig, topic, encoding), count),
              () -> sink(rig, config(rig, topic, encoding), Terms.NONE.with("count", count)));
      return List.of(
          rounds.rate(
              "Sink, " + encoding.label() + ": records", "task with no work", Target.atLeast(0.9)));
    }
  }

  static ConnectorConfig config(Rig rig, TrialTopic topic, Encoding encoding) {
    return Tuning.of(EXAMPLE, encoding.applyTo(rig, ConnectorConfig.sink(rig.fresh("sink"))))
        .with("topics", topic.name)
        .with("header.converter", "org.apache.kafka.connect.converters.ByteArrayConverter")
        .with("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter")
        .overShm();
  }

  static Terms receiver(String socket) {
    return Terms.NONE
        .with("pipe", "link")
        .with("rdma.transport", "shm")
        .with("rdma.idle.strategy", "sleep")
        .with("at", socket);
  }

  static Terms sink(Rig rig, ConnectorConfig config, Terms ofReceiver) {
    String socket = rig.freshSocket();
    try (var receiver =
            rig.agent("setpoints").start(Work.RECEIVE, receiver(socket).with(ofReceiver));
        var _ = rig.worker().rest().post(config.dialling(socket))) {
      return receiver.result();
    }
  }

  private static Terms noWork(Rig rig, ConnectorConfig config, long count) {
    Path result = rig.lab.workspace().directory("results").resolve(config.name());
    try (var _ =
        rig.worker()
            .rest()
            .post(
                config
                    .with("connector.class", "NoWorkSink")
                    .with("count", count)
                    .with("result", result))) {
      Wait.until(
          "the sink with no work has read the topic", () -> !TextFiles.lines(result).isEmpty());
      return Terms.NONE.with("rate", TextFiles.lines(result).getFirst());
    }
  }
}
