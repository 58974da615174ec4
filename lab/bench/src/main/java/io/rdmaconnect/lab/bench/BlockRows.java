package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Samples;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Waveform;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** Blocks of noisy samples, as the throughput examples make them, into Kafka and out of it. */
final class BlockRows {
  private static final int FRAMES_A_READY_RECORD = 100;
  private static final long STORED_SAMPLES = 16_000_000;
  private static final Terms NOISY = Terms.NONE.with("waveform", Waveform.NOISY);
  private static final String CONSUMER = "consumer that counts";

  private BlockRows() {}

  static List<Comparison> in(Rig rig) {
    Rounds rounds =
        WarmWorker.alternate(
            rig,
            () -> producer(rig),
            () -> SourceRows.source(rig, Encoding.AVRO, BlockRows::inBlocks, NOISY));
    return List.of(
        rounds.rate(
            "Source, Avro blocks: samples", "producer, 100 a record", Target.surelyAtLeast(1)),
        rounds.compare(
            "Source, Avro blocks: a sample in Kafka",
            "B",
            "the frame",
            trial -> trial.has("bytes") ? trial.decimal("bytes") : Samples.USUAL_BYTES,
            Target.atMost(0.85)));
  }

  /** Beside rows with as many samples in a record, and beside one sample a record. */
  static List<Comparison> json(Rig rig) {
    Supplier<Terms> blocks =
        () -> SourceRows.source(rig, Encoding.JSON, BlockRows::inBlocks, NOISY);
    Supplier<Terms> rows =
        () ->
            SourceRows.source(
                rig, Encoding.JSON, it -> inBlocks(it).with("samples.layout", "rows"), NOISY);
    Supplier<Terms> single = () -> SourceRows.source(rig, Encoding.JSON, it -> it, NOISY);
    String work = "Source, JSON blocks: samples";
    return List.of(
        WarmWorker.alternate(rig, rows, blocks).rate(work, "JSON rows", Target.atLeast(2)),
        WarmWorker.alternate(rig, single, blocks)
            .rate(work, "JSON, 1 a record", Target.atLeast(2)));
  }

  static List<Comparison> out(Rig rig) {
    try (var topic = new TrialTopic(rig)) {
      long count = fill(rig, topic);
      Rounds rounds =
          WarmWorker.alternate(
              rig,
              () -> consumer(rig, topic, count),
              () ->
                  SinkRows.sink(
                      rig, SinkRows.config(rig, topic, Encoding.AVRO), NOISY.with("count", count)));
      return List.of(rounds.rate("Sink, Avro blocks: samples", CONSUMER, Target.atLeast(0.7)));
    }
  }

  static List<Comparison> export(Rig rig) {
    try (var topic = new TrialTopic(rig)) {
      long count = fill(rig, topic);
      var _ = consumer(rig, topic, count);
      Rounds rounds =
          rig.alternate(1, () -> consumer(rig, topic, count), () -> export(rig, topic, count));
      return List.of(
          rounds.rate("export, Avro blocks to Parquet: samples", CONSUMER, Target.atLeast(0.5)));
    }
  }

  static ConnectorConfig inBlocks(ConnectorConfig source) {
    return Tuning.inBlocks(SourceRows.EXAMPLE, source).with("signals", "10f");
  }

  /** Records a run with the topic's name, and returns its samples. */
  private static long fill(Rig rig, TrialTopic topic) {
    long count = STORED_SAMPLES * rig.options.seconds();
    SourceRows.fill(
        rig,
        socket ->
            inBlocks(SourceRows.config(rig, topic, Encoding.AVRO, socket))
                .with("runs.topic", "rdma-runs"),
        NOISY.with("count", count).with("run", topic.name));
    return count;
  }

  private static Terms producer(Rig rig) {
    try (var topic = new TrialTopic(rig)) {
      Terms terms =
          Tuning.producer(rig, SourceRows.EXAMPLE, topic)
              .with("bytes", FRAMES_A_READY_RECORD * Samples.USUAL_BYTES);
      Terms sent = rig.agent("producer").run(Work.SEND, terms.with(SourceRows.timed(rig)));
      Ends.requireAll(sent.number("count"), topic.size());
      return sent.has("rate")
          ? sent.with("rate", FRAMES_A_READY_RECORD * sent.decimal("rate"))
          : sent;
    }
  }

  private static Terms consumer(Rig rig, TrialTopic topic, long samples) {
    long records = topic.size();
    Terms read =
        rig.agent("consumer")
            .run(
                Work.CONSUME, Tuning.consumer(rig, SinkRows.EXAMPLE, topic).with("count", records));
    Ends.requireAll(records, read.number("count"));
    return read.with("rate", read.decimal("rate") * (double) samples / (double) records);
  }

  /** The whole command is timed, with its JVM's start. */
  private static Terms export(Rig rig, TrialTopic topic, long count) {
    Path file = rig.lab.workspace().directory("exports").resolve("run.parquet");
    Command command =
        rig.lab
            .cli(rig.lab.host(), "export", "--run", topic.name, "--output", file)
            .with("--bootstrap-server", rig.lab.broker().bootstrapServers())
            .with("--registry", rig.registryUrl())
            .env("JAVA_OPTS", String.join(" ", rig.recording("export")));
    long start = System.nanoTime();
    Program program = rig.lab.host().start(command).awaitSuccess();
    long nanos = System.nanoTime() - start;
    program.awaitLog("Wrote " + count + " samples");
    rig.lab.host().run("rm", file);
    return Terms.NONE.with("rate", (double) count * 1e9 / (double) nanos);
  }
}
