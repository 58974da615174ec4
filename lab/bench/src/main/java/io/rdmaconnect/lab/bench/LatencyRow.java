package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Check;
import io.rdmaconnect.lab.bench.agent.Samples;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * From the moment that a sample is due to the moment that a consumer has it, at 10 kHz. On Linux
 * {@link System#nanoTime} is one clock for all processes.
 */
final class LatencyRow {
  private static final String EXAMPLE = "source-low-latency";
  private static final String PEER = "KafkaProducer";
  private static final long PERIOD_NANOS = 100_000;
  private static final int WARM_UP_SAMPLES = 5000;

  private LatencyRow() {}

  static List<Comparison> measure(Rig rig) {
    String socket = rig.freshSocket();
    try (var direct = new TrialTopic(rig);
        var throughSource = new TrialTopic(rig);
        var _ =
            rig.worker()
                .create(
                    Tuning.of(EXAMPLE, ConnectorConfig.source(throughSource.name))
                        .ofBytes()
                        .overShm()
                        .listening(socket))) {
      Rounds rounds =
          rig.alternate(
              4,
              () -> trial(rig, "producer", Tuning.producer(rig, EXAMPLE, direct), direct),
              () -> trial(rig, "simulator", SourceRows.sender(socket), throughSource));
      rounds.plot(
          rig.plot,
          "Sample to consumer at 10 kHz",
          "shm, source connector, Kafka",
          PEER + " called directly");
      return List.of(
          rounds.percentile("Sample to consumer at 10 kHz, median", PEER, 50, Target.atMost(1.2)),
          rounds.percentile("Sample to consumer at 10 kHz, p99", PEER, 99, Target.atMost(1.1)));
    }
  }

  private static Terms trial(Rig rig, String agent, Terms pipe, TrialTopic topic) {
    long count = WARM_UP_SAMPLES + 20_000L * rig.options.seconds();
    var check = new Check(Samples.USUAL_BYTES, false);
    var nanos = new Histogram(3);
    try (var sender =
        rig.agent(agent)
            .start(Work.SEND_PACED, pipe.with("count", count).with("period", PERIOD_NANOS))) {
      topic.read(
          count,
          sample -> {
            check.take(sample, 0, sample.length);
            if (check.count() > WARM_UP_SAMPLES) {
              nanos.recordValue(System.nanoTime() - Samples.originNanos(sample));
            }
          });
      Ends.requireAll(sender.result().number("count"), check.count());
    }
    return Terms.NONE.withLatencies(nanos);
  }
}
