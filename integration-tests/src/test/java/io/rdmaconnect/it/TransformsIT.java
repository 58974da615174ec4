package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.Program;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Records that Connect filters or renames must stall neither offsets nor credit. */
@On(Link.SHM)
class TransformsIT extends LabTest {
  private static final String TRANSFORMS = "org.apache.kafka.connect.transforms.";

  private final String address = link.freeAddress();

  @Test
  void aStreamThatIsFilteredOutIsStillAcknowledged() {
    String kept = topics().create(name + "-kept");
    String noise = topics().create(name + "-noise");
    create(
        filtering(ringSource(name, address), "TopicNameMatches")
            .with("predicates.unwanted.pattern", noise)
            .with("topic", name + "-${stream}"));

    // Far more than one ring holds, so that credit has to return as well.
    send(address, "--stream", "noise", "--count", 100_000).awaitSuccess();
    send(address, "--stream", "kept", "--count", 100).awaitSuccess();

    Samples.assertGenerated(topics().read(kept, 100), 100);
    assertThat(topics().read(noise, 0)).isEmpty();
  }

  @Test
  void aSinkCommitsPastFilteredRecordsOfARenamedTopic() {
    writeSamplesAndTombstonesInTurn(200);
    create(
        filtering(ringSink(name, address), "RecordIsTombstone")
            .with("transforms", "filter,rename")
            .with("transforms.rename.type", TRANSFORMS + "RegexRouter")
            .with("transforms.rename.regex", ".*")
            .with("transforms.rename.replacement", "renamed"));

    Program receiver = receive(address, "--count", 100).awaitSuccess();

    Samples.assertEach(
        jsonLines(receiver.outputFile()),
        100,
        Samples::describe,
        n -> Samples.expectedLine(name, 0, 2L * n, 2 * n));
    topics().awaitCommittedOffset(name, name, 200);
  }

  @Test
  void aSinkCommitsPastTombstones() {
    writeSamplesAndTombstonesInTurn(200);
    create(ringSink(name, address));
    Program receiver = receive(address);

    topics().awaitCommittedOffset(name, name, 200);

    receiver.stop();
    assertThat(jsonLines(receiver.outputFile()))
        .filteredOn(line -> line.has("values"))
        .hasSize(100);
  }

  private void writeSamplesAndTombstonesInTurn(int count) {
    topics().create(name);
    var tombstone = new ProducerRecord<byte[], byte[]>(name, new byte[] {'k'}, null);
    topics()
        .write(
            IntStream.range(0, count)
                .mapToObj(n -> n % 2 == 0 ? Samples.record(name, 0, n) : tombstone));
  }

  private static ConnectorConfig filtering(ConnectorConfig config, String predicate) {
    return config
        .with("transforms", "filter")
        .with("transforms.filter.type", TRANSFORMS + "Filter")
        .with("transforms.filter.predicate", "unwanted")
        .with("predicates", "unwanted")
        .with("predicates.unwanted.type", TRANSFORMS + "predicates." + predicate);
  }
}
