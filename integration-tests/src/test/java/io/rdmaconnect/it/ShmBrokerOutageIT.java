package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.KafkaJars;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Program;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** One outage, through which a ring source streams in each way that the worker can take it. */
@On(Link.SHM)
class ShmBrokerOutageIT extends LabTest {
  private static final int COUNT = 40_000;

  private record Stream(String topic, Program sender) {}

  private final List<Stream> streams = new ArrayList<>();

  @Test
  void aRingLosesNothingWhateverTheWorkerTolerates() {
    // With Connect's default heartbeat interval, a worker stops its tasks in the outage.
    Worker old = own(lab.worker(machine()).kafka(KafkaJars.named("4.0")).start());
    Worker patient = own(lab.worker(machine()).longSessions().start());
    stream("strict", worker(), BrokerOutage::withSmallBuffers);
    stream("tolerant", worker(), ShmBrokerOutageIT::tolerant);
    stream("old", old, ShmBrokerOutageIT::tolerant);
    stream(
        "expiring",
        patient,
        source ->
            tolerant(source)
                .with("producer.override.request.timeout.ms", 2000)
                .with("producer.override.delivery.timeout.ms", 3000));
    streams.forEach(each -> topics().read(each.topic(), 500));

    lab.broker().program().kill();
    BrokerOutage.endure(lab.broker(), streams.stream().map(Stream::sender).toArray(Program[]::new));

    for (Stream stream : streams) {
      assertThat(stream.sender().awaitSuccess().errors()).contains("all acknowledged");
      // Without exactly-once mode, a record may be written twice, and a failed one comes late.
      Set<Long> seen = new HashSet<>();
      List<TopicRecord> firstCopies =
          topics().read(stream.topic(), 1).stream()
              .filter(record -> seen.add(record.sequence()))
              .sorted(
                  Comparator.comparingLong(
                      it -> stream.topic().endsWith("expiring") ? it.sequence() : 0))
              .toList();
      Samples.assertGenerated(firstCopies, COUNT);
    }
    assertThat(worker().program().output().lines())
        .filteredOn(line -> line.endsWith("Starting task " + name + "-tolerant-0"))
        .hasSizeGreaterThan(1);
    assertThat(patient.program().output()).contains("TimeoutException", "Records have waited");
  }

  private static ConnectorConfig tolerant(ConnectorConfig source) {
    return source.with("errors.tolerance", "all");
  }

  private void stream(String suffix, Worker worker, UnaryOperator<ConnectorConfig> settings) {
    String topic = topics().create(name + "-" + suffix);
    String address = link.freeAddress();
    own(worker.create(settings.apply(ringSource(topic, address))));
    streams.add(new Stream(topic, send(address, "--count", COUNT, "--rate", 1000)));
  }
}
