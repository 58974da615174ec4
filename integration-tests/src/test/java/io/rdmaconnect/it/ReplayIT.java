package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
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

  @Test
  void twoTopicsThatArrivedAtOnceAreMergedAndPacedByOriginThoughOneClockSteps() {
    long arrived = System.currentTimeMillis();
    for (int rig = 0; rig < 2; rig++) {
      String topic = topics().create(name + "-" + rig);
      int number = rig;
      topics()
          .write(
              IntStream.range(0, 200)
                  .mapToObj(
                      n -> {
                        long millis = 20L * (number == 1 ? n % 100 : n);
                        String sample =
                            "{\"sequence\":%d,\"origin_ns\":%d,\"values\":[%d.0]}"
                                .formatted(n, millis * 1_000_000, number);
                        return new ProducerRecord<>(
                            topic, 0, arrived, null, sample.getBytes(UTF_8));
                      }));
    }
    String address = link.freeAddress();
    String played = topics().create(name + "-played");
    createListening(ringSource(played, address));

    create(
        ringSink(name, address)
            .with("topics", name + "-0," + name + "-1")
            .with("replay.speed", 1)
            .with("replay.clock", "origin"));

    List<TopicRecord> arrivals = topics().read(played, 400);
    assertThat(arrivals.stream().map(TopicRecord::sequence)).isSorted();
    assertThat(secondsUntil(arrivals, 399)).isCloseTo(4.0, withinPercentage(10));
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
