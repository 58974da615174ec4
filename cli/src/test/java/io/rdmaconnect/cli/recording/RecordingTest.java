package io.rdmaconnect.cli.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.connector.records.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.BeforeTry;
import picocli.CommandLine;

/** Windows of rigs that sample once a millisecond. */
class RecordingTest {
  private static final long MILLI = 1_000_000;
  private static final long STARTED_MILLIS = 1_700_000_000_000L;

  private final FakeKafka kafka = new FakeKafka();

  @BeforeTry
  void forget() {
    kafka.clear();
  }

  private static String json(long sequence, long origin, long arrival, double value) {
    return "{\"sequence\":%d,\"origin_ns\":%d,\"received_ns\":%d,\"u\":%s}"
        .formatted(sequence, origin, arrival, value);
  }

  private void write(
      String stream, long run, long sequence, long originMillis, long arrivalMillis, long gap) {
    long arrival = STARTED_MILLIS + arrivalMillis;
    String value = json(sequence, originMillis * MILLI, arrival * MILLI, 1.5);
    kafka.write(
        "lab",
        arrival,
        stream,
        value,
        gap > 0 ? Map.of("rdma.run", run, "rdma.gap", gap) : Map.of("rdma.run", run));
  }

  private void writeSteady(String stream, long run, int count, long arrivalMillis) {
    LongStream.range(0, count).forEach(n -> write(stream, run, n, n, arrivalMillis + n, 0));
  }

  private void putOnRecord(String stream, long run, long samples) {
    putOnRecord(stream, run, samples, new RunRecord.Place("lab", List.of(0), false));
  }

  private void putOnRecord(String stream, long run, long samples, RunRecord.Place place) {
    kafka.partition = 0;
    var record =
        new RunRecord(
            new RunRecord.Identity(stream, run, "test", Map.of(), "u:float:V", 1000, "ring"),
            place,
            new RunRecord.Progress(
                RunRecord.State.COMPLETE,
                STARTED_MILLIS * MILLI,
                (STARTED_MILLIS + 1_000_000) * MILLI,
                0L,
                samples,
                0));
    kafka.write("rdma-runs", STARTED_MILLIS, record.key(), record.toJson(), Map.of());
  }

  /** Each sample as STREAM:SEQUENCE. */
  private List<String> read(String options) {
    var window = new WindowOptions();
    new CommandLine(window).parseArgs(options.split(" ", -1));
    List<String> samples = new ArrayList<>();
    try (Cluster cluster = kafka.cluster();
        Recording recording = window.open(cluster)) {
      for (Track track; (track = recording.next()) != null; ) {
        samples.add(track.run().stream() + ":" + track.current().sample().sequence());
      }
      recording.sayWarnings();
    }
    return samples;
  }

  private static List<String> range(String stream, long from, long to) {
    return LongStream.range(from, to).mapToObj(n -> stream + ":" + n).toList();
  }

  private String said() {
    return kafka.said.toString(UTF_8);
  }

  @Property(seed = "13", tries = 150)
  void anyWindowHasEachOfItsSamplesOnceWhateverWasWrittenAgainOrLate(
      @ForAll long seed, @ForAll boolean isOnRecord) {
    var random = new Random(seed);
    int count = 4000;
    Set<Long> lost =
        random
            .longs(random.nextInt(3), 1, count - 2)
            .map(n -> n | 1)
            .boxed()
            .collect(Collectors.toSet());
    LongConsumer write =
        n -> {
          if (!lost.contains(n)) {
            write("rig", 7, n, n, n, lost.contains(n - 1) ? 1 : 0);
          }
        };
    for (long n = 0; n < count; n++) {
      write.accept(n);
      switch (random.nextInt(900)) {
        case 0 -> LongStream.rangeClosed(Math.max(0, n - random.nextInt(1500)), n).forEach(write);
        case 1 -> LongStream.range(n + 40, Math.min(count, n + 60)).forEach(write);
        case 2 -> write("other", 1 << 20, n, n, n, 0);
        default -> {}
      }
    }
    if (isOnRecord) {
      putOnRecord("rig", 7, count);
    }
    int from = random.nextInt(count - 3);
    int to = from + 3 + random.nextInt(count);

    List<String> samples =
        read(
            "%s --stream rig --from %dms --to %dms"
                .formatted(isOnRecord ? "--run test" : "--topic lab", from, to));

    List<String> expected = new ArrayList<>(range("rig", from, Math.min(to, count)));
    boolean hasGap = expected.removeAll(lost.stream().map(n -> "rig:" + n).toList());
    assertThat(samples).isEqualTo(expected);
    if (hasGap || lost.isEmpty()) {
      assertThat(said().contains("gaps in this window")).as(said()).isEqualTo(hasGap);
    }
  }

  @Property(tries = 2)
  void aWindowOfALongRunIsFoundWithoutReadingTheRest(@ForAll boolean isOnRecord) {
    writeSteady("rig", 7, 100_000, 0);
    if (isOnRecord) {
      putOnRecord("rig", 7, 100_000);
    }

    assertThat(read("--topic lab --from 61.5s --to 61600ms"))
        .isEqualTo(range("rig", 61_500, 61_600));
    assertThat(kafka.recordsRead).isLessThan(4000);
  }

  /** Another run fills each partition. The run lies in one, or strays now and then into others. */
  @Property(seed = "19", tries = 40)
  void aResumedRunIsFoundInPartitionsThatItsRecordDoesNotList(
      @ForAll long seed, @ForAll boolean strays) {
    var random = new Random(seed);
    int count = 8000;
    for (int n = 0; n < count; n++) {
      kafka.partition = strays && random.nextInt(2000) == 0 ? random.nextInt(3) : 1;
      write("rig", 7, n, n, n * 100L, 0);
      for (int partition = 0; partition < 3; partition++) {
        kafka.partition = partition;
        write("other", 1 << 20, n, n, n * 100L, 0);
      }
    }
    putOnRecord("rig", 7, count, new RunRecord.Place("lab", List.of(2), true));
    int from = random.nextInt(count - 1);
    int to = from + 1 + random.nextInt(count);

    assertThat(read("--run test --from %dms --to %dms".formatted(from, to)))
        .isEqualTo(range("rig", from, Math.min(to, count)));
    assertThat(said()).isEmpty();
  }

  @Example
  void aWindowIsFoundWithoutReadingThePartitionOfAnotherLongRun() {
    writeSteady("rig", 7, 100_000, 0);
    kafka.partition = 1;
    writeSteady("other", 1 << 20, 100_000, 0);
    putOnRecord("rig", 7, 100_000, new RunRecord.Place("lab", List.of(), true));

    assertThat(read("--run test --from 61.5s --to 61600ms"))
        .isEqualTo(range("rig", 61_500, 61_600));
    assertThat(kafka.recordsRead).isLessThan(30_000);
  }

  @Property(tries = 2)
  void aSampleThatWasWrittenLateToAnotherPartitionIsFound(@ForAll boolean isTheFirst) {
    int late = isTheFirst ? 0 : 1005;
    LongStream.range(0, 20_000).filter(n -> n != late).forEach(n -> write("rig", 7, n, n, n, 0));
    kafka.partition = 1;
    for (int n = 0; n < 20_000; n++) {
      write("other", 1 << 20, n, n, n, 0);
      if (n == 9000) {
        write("rig", 7, late, late, late, 0);
      }
    }
    putOnRecord("rig", 7, 20_000, new RunRecord.Place("lab", List.of(0), true));

    assertThat(read("--run test --to 1010ms")).isEqualTo(range("rig", 0, 1010));
  }

  @Example
  void aRunBelongsToTheTopicThatKafkaConfirmed() {
    writeSteady("rig", 7, 10, 0);
    putOnRecord("rig", 7, 5, new RunRecord.Place("planned", List.of(), false));
    putOnRecord("rig", 7, 5, new RunRecord.Place("lab", List.of(0), false));
    putOnRecord("rig", 7, 10, new RunRecord.Place("planned", List.of(), true));

    try (Cluster cluster = kafka.cluster()) {
      assertThat(RunCatalog.read(cluster, run -> run.place().topic().equals("planned"))).isEmpty();
      assertThat(RunCatalog.read(cluster, run -> run.place().topic().equals("lab")))
          .extracting(run -> run.progress().samples())
          .containsExactly(10L);
    }
  }

  @Example
  void clocksThatStartAtZeroAreAlignedByArrival() {
    writeSteady("a", 7, 10, 0);
    writeSteady("b", 1 << 20, 10, 4);

    assertThat(read("--topic lab --from 3ms --to 6ms"))
        .containsExactly("a:3", "a:4", "b:0", "a:5", "b:1");
    assertThat(said())
        .contains(
            "'b' starts near zero, so it is aligned by time of arrival. It starts at 0.004 s");
  }

  @Example
  void anInstantIsOnTheClockOfArrivalToo() {
    writeSteady("rig", 7, 10, 0);

    assertThat(read("--topic lab --from 2023-11-14T23:13:20.008+01:00"))
        .isEqualTo(range("rig", 8, 10));
  }

  @Example
  void timesStillCountFromTheFirstSampleOnceRetentionHasTakenIt() {
    writeSteady("rig", 7, 100, 0);
    putOnRecord("rig", 7, 100);
    kafka.deleteBefore("lab", 50);

    assertThat(read("--run test --from 40ms --to 60ms")).isEqualTo(range("rig", 50, 60));
    assertThat(said()).contains("Retention has taken part of this window", "from 0.05 s on");
  }

  @Example
  void aClockThatStepsBackGivesTheWindowBothTimes() {
    LongStream.range(0, 6000).forEach(n -> write("rig", 7, n, n % 3000, n, 0));

    assertThat(read("--topic lab --from 100ms --to 102ms"))
        .containsExactly("rig:100", "rig:101", "rig:3100", "rig:3101");
    assertThat(said()).contains("steps back");
  }

  @Example
  void theSamplesOfOneMessageShareItsNumberAndAreNoRepeats() {
    LongStream.of(1, 2, 3, 1, 2, 3, 4, 5, 6).forEach(n -> write("timed", 7, (n - 1) / 3, n, n, 0));
    LongStream.of(0, 0, 0, 1, 1, 1).forEach(n -> write("untimed", 8, n, 0, n, 0));

    assertThat(read("--topic lab --stream timed")).hasSize(6);
    assertThat(read("--topic lab --stream untimed")).hasSize(6);
  }

  @Example
  void theSamplesOfOneMessageMayShareItsTimeToo() {
    for (String value :
        List.of(
            "[%s,%1$s]".formatted(json(0, 5, 1, 1.5)),
            json(1, 6, 1, 1.5),
            json(1, 6, 1, 2.5),
            json(1, 6, 1, 2.5))) {
      kafka.write("lab", STARTED_MILLIS, "rig", value, Map.of("rdma.run", 7L));
    }

    assertThat(read("--topic lab")).containsExactly("rig:0", "rig:0", "rig:1", "rig:1");
    assertThat(said()).contains("Left out 1 repeated");
  }

  @Example
  void twoEqualSamplesOfOneMessageCostNoOthers() {
    for (double value : List.of(1.5, 1.5, 2.5, 3.5)) {
      kafka.write("lab", STARTED_MILLIS, "rig", json(0, 5, 1, value), Map.of("rdma.run", 7L));
    }

    assertThat(read("--topic lab")).hasSize(3);
    assertThat(said()).contains("Left out 1 repeated");
  }

  /**
   * All samples are equal, so only the index shows a retry, or the rest of a message sent again.
   */
  @Property(tries = 200, seed = "17")
  void samplesWithAnIndexAreReadOnceEach(@ForAll long seed) {
    var random = new Random(seed);
    int perMessage = 1 + random.nextInt(4);
    int origin = random.nextInt(2);
    int total = 6 * perMessage;
    int arrival = 1;
    for (int at = 0, written = 0; written < total; ) {
      int end = Math.min(total, at + 1 + random.nextInt(5));
      List<String> samples = new ArrayList<>();
      for (int n = at; n < end; n++) {
        samples.add(json(n / perMessage, origin, arrival, 1.5));
      }
      Map<String, Long> headers = Map.of("rdma.run", 7L, "rdma.index", (long) at % perMessage);
      kafka.write("lab", STARTED_MILLIS, "rig", samples.toString(), headers);
      written = Math.max(written, end);
      at = random.nextInt(3) == 0 ? random.nextInt(end + 1) : end;
      arrival += random.nextInt(2);
    }

    assertThat(read("--topic lab"))
        .isEqualTo(LongStream.range(0, total).mapToObj(n -> "rig:" + n / perMessage).toList());
  }

  @Example
  void aBatchWithNoTimesThatWasWrittenTwiceIsReadOnce() {
    LongStream.of(5, 6, 7, 5, 6, 7, 8, 8).forEach(n -> write("untimed", 8, n, 0, n, 0));

    assertThat(read("--topic lab")).hasSize(5);
  }

  @Example
  void aSequenceThatWrapsIsNoRepeat() {
    LongStream.of(0, 1, 2, 3, 0, 1, 2, 3, 4)
        .forEach(n -> write("rig", 7, (n - 2) & 0xFFFF_FFFFL, n, n, 0));

    assertThat(read("--topic lab"))
        .containsExactly("rig:4294967294", "rig:4294967295", "rig:0", "rig:1", "rig:2");
  }

  private void writeBlock(long first, String taps, long gap) {
    String value =
        ("{'sequence':%d,'origin_ns':%d,'received_ns':%d,'sample_count':3,"
                + "'origin_offsets_ns':[0,1000000,2000000],'u':[1.5,'NaN',2.0],'tap':%s}")
            .formatted(first, first * MILLI, (STARTED_MILLIS + first) * MILLI, taps);
    kafka.write(
        "lab",
        STARTED_MILLIS + first,
        "rig",
        value.replace('\'', '"'),
        gap > 0 ? Map.of("rdma.run", 7L, "rdma.gap", gap) : Map.of("rdma.run", 7L));
  }

  @Example
  void aWindowCutsWithinBlocksAndTakesEachSampleOnce() {
    LongStream.of(0, 3, 2, 5).forEach(first -> writeBlock(first, "[1,2,3]", 0));
    writeBlock(10, "[1,2,3]", 2);

    assertThat(read("--topic lab --from 4ms --to 11ms"))
        .containsExactly("rig:4", "rig:5", "rig:6", "rig:7", "rig:10");
  }

  @Example
  void aBlockWhoseArraysDifferInLengthIsAnError() {
    writeBlock(0, "[1,2]", 0);

    assertThatThrownBy(() -> read("--topic lab"))
        .hasMessageContainingAll("Offset 0 of lab-0", "'tap' has 2 values");
  }

  @Example
  void samplesWithNoTimeGoByTheirArrival() {
    LongStream.range(0, 10).forEach(n -> write("rig", 7, n, 0, n, 0));

    assertThat(read("--topic lab --from 8ms")).isEqualTo(range("rig", 8, 10));
    assertThat(said()).contains("carry no time");
  }

  @Example
  void aWindowOrANameThatFindsNothingIsAnError() {
    writeSteady("rig", 7, 10, 0);

    assertThatThrownBy(() -> read("--topic lab --from 1s"))
        .hasMessageContaining("holds no samples");
    assertThatThrownBy(() -> read("--topic lab --stream rog"))
        .hasMessageContaining("There are: rig");
    assertThatThrownBy(() -> read("--topic lap")).hasMessageContaining("no topic 'lap'");
    assertThatThrownBy(() -> read("--run test")).hasMessageContaining("Set runs.topic=rdma-runs");
  }
}
