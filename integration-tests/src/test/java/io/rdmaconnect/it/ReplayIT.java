package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.rdmaconnect.lab.kafka.TopicRecord;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** The sink replays into a source, which stamps each sample with its time of arrival. */
@On(Link.SHM)
class ReplayIT extends LabTest {
  private static final int LAST = 1000;
  private static final int MILLIS_APART = 10;

  @Test
  void aTenSecondRecordingReplaysInTenSeconds() {
    long began = System.currentTimeMillis() - 60_000;
    topics().create(name);
    topics()
        .write(
            IntStream.rangeClosed(0, LAST)
                .mapToObj(n -> recorded(n, began + (long) n * MILLIS_APART)));
    String address = link.freeAddress();
    String played = topics().create(name + "-played");
    createListening(ringSource(played, address));

    create(ringSink(name, address).with("replay.speed", 1));

    List<TopicRecord> arrivals = topics().read(played, LAST + 1);
    assertThat(secondsUntil(arrivals, LAST)).isCloseTo(10.0, withinPercentage(5));
    assertThat(secondsUntil(arrivals, LAST / 2)).isCloseTo(5.0, withinPercentage(10));
  }

  private ProducerRecord<byte[], byte[]> recorded(int n, long timestamp) {
    return new ProducerRecord<>(name, 0, timestamp, null, Samples.record(name, 0, n).value());
  }

  private static double secondsUntil(List<TopicRecord> arrivals, int index) {
    return (receivedNanos(arrivals.get(index)) - receivedNanos(arrivals.getFirst())) / 1e9;
  }

  private static long receivedNanos(TopicRecord record) {
    return record.json().required("received_ns").longValue();
  }
}
