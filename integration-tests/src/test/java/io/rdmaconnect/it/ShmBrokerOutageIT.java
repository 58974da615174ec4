package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Program;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** This worker has Connect's default heartbeat interval, so it stops its tasks in the outage. */
@On(Link.SHM)
class ShmBrokerOutageIT extends LabTest {
  private static final int COUNT = 100_000;

  @Test
  void aRingLosesNothingThoughTheWorkerStopsItsTask() {
    String address = link.freeAddress();
    create(BrokerOutage.withSmallBuffers(ringSource(topics().create(name), address)));
    Program sender = send(address, "--count", COUNT, "--rate", 5000);
    topics().read(name, 1000);

    BrokerOutage.endure(lab.broker(), sender);

    sender.awaitSuccess();
    assertThat(worker().program().output().lines())
        .filteredOn(line -> line.endsWith("Starting task " + name + "-0"))
        .hasSizeGreaterThan(1);
    // Without exactly-once mode, the new task may write again what the old one had in flight.
    Set<Long> seen = new HashSet<>();
    List<TopicRecord> firstCopies =
        topics().read(name, COUNT).stream().filter(record -> seen.add(record.sequence())).toList();
    Samples.assertGenerated(firstCopies, COUNT);
  }
}
