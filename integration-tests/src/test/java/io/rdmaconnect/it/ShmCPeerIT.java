package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** These programs run under the sanitizers, on a host with no RDMA library. */
@On(Link.SHM)
class ShmCPeerIT extends CPeer {
  private static final int KEYS = 16;
  private static final int UPDATES = 1_000_000;

  private final String address = link.freeAddress();

  @Override
  List<String> compilerOptions() {
    return List.of(
        "-DRDMC_NO_VERBS", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all");
  }

  @Test
  void allCompilesWithVerbsAndAsCppAndNeedsOnlyLibcWithout() {
    List<String> strict = List.of("-Wall", "-Wextra", "-Werror", "-pedantic", "-fsyntax-only");
    Path cpp = writeFile("user.cpp", "#include <rdmc.h>\n");
    lab.host().run(Command.of("cpp", "g++", "-std=c++11", strict, "-I" + shipped(), cpp));
    Path sender = shipped().resolve("examples/sender.c");
    Path receiver = shipped().resolve("examples/receiver.c");
    lab.host().run(Command.of("gcc", "gcc", "-std=c99", strict, sender, receiver));

    Path plain = lab.compileC("plain", "-pedantic", "-DRDMC_NO_VERBS", sender);

    assertThat(lab.host().run("readelf", "--dynamic", plain).lines())
        .filteredOn(line -> line.contains("NEEDED"))
        .singleElement()
        .asString()
        .contains("libc.so");
  }

  @Test
  void theSenderFindsItsSourceInAListAndLosesNothingToATaskRestart() {
    int count = 20_000;
    Connector source = create(ringSource(topics().create(name), address));
    String addresses = link.freeAddress() + "," + address;
    Program sender = start(example("sender").with("--connect", addresses, "rig", count, 10_000));
    topics().read(name, 1);

    // Held still, so that it cannot finish before the restart.
    sender.signal("STOP");
    assertThat(topics().read(name, 1).size()).isLessThan(count);
    source.restartTask(0);
    sender.signal("CONT");
    sender.awaitSuccess();

    // This worker promises at least once.
    Set<Long> seen = new HashSet<>();
    List<TopicRecord> records = topics().read(name, count);
    assertSimulated(records.stream().filter(record -> seen.add(record.sequence())).toList(), count);
    assertThat(records.stream().map(TopicRecord::key).distinct()).containsExactly("rig");
  }

  @Test
  void theReceiverTellsARestartedTaskWhereToGoOn() {
    topics().write(Samples.records(topics().create(name), 100));
    Connector sink = create(ringSink(name, address).with("sink.resume", "peer"));
    Program receiver = start(example("receiver").with("--listen", address, 200));
    topics().awaitCommittedOffset(name, name, 100);

    // With Kafka's offsets gone, only the receiver knows how far it has come.
    sink.stop();
    sink.call("DELETE", "/offsets", null);
    topics().write(Samples.records(name, 200).skip(100));
    sink.resume();

    Samples.assertEach(
        receiver.awaitSuccess().output().lines().map(line -> List.of(line.split(" ", -1))).toList(),
        200,
        words -> List.of(words.subList(0, 3), words.stream().skip(3).map(Double::valueOf).toList()),
        n -> List.of(List.of("0", "" + n, "key-" + n), Samples.frame(n).values()));
  }

  @Test
  void aWindowOfTwoRigsReplaysTwiceMergedAndOnTime() {
    create(
        ringSource(name, address)
            .with("signals", "peer")
            .with("topic", name + ".${stream}")
            .with("runs.topic", runsTopic()));
    for (int stepMillis : new int[] {1, 4}) {
      String rows =
          IntStream.range(0, 8000 / stepMillis)
              .mapToObj(n -> (1_700_000_000_000L + (long) n * stepMillis) + "000000," + n + ",1\n")
              .collect(Collectors.joining("", "origin_ns,sequence,u\n", ""));
      send(
              address,
              "--run",
              "test",
              "--stream",
              "rig" + stepMillis,
              "--input",
              writeFile(stepMillis + ".csv", rows))
          .awaitSuccess();
    }
    String peer = link.freeAddress();
    int inWindow = 4000 + 1000;
    Program receiver = start(check("replay_times").with("--listen", peer, 2 * inWindow));

    start(
            reading(
                "replay",
                "--run",
                "test",
                "--from",
                "2s",
                "--to",
                "6s",
                "--repeat",
                2,
                "--connect",
                peer))
        .awaitSuccess();

    List<List<String>> lines =
        receiver.awaitSuccess().output().lines().map(line -> List.of(line.split(" ", -1))).toList();
    for (List<List<String>> pass :
        List.of(lines.subList(0, inWindow), lines.subList(inWindow, 2 * inWindow))) {
      assertThat(pass.stream().map(line -> line.get(1)))
          .isSorted()
          .startsWith("1700000002000000000");
      assertThat(pass).filteredOn(line -> line.get(2).equals("rig4")).hasSize(1000);
    }
    double seconds =
        (double)
                (Long.parseLong(lines.getLast().getFirst())
                    - Long.parseLong(lines.getFirst().getFirst()))
            / 1e9;
    System.out.println("A replay of 7.999 s took " + seconds + " s.");
    assertThat(seconds).isCloseTo(7.999, within(0.08));
  }

  @Test
  void theSenderDescribesItsSignalsAndClosesItsRun() {
    create(
        ringSource(topics().create(name), address)
            .with("signals", "peer")
            .with("runs.topic", runsTopic()));

    start(
            example("sender")
                .with("--connect", address, "rig", 500, 10_000)
                .env("RUN_NAME", "from C"))
        .awaitSuccess();

    assertThat(topics().read(name, 1).getFirst().json().path("frequency").asDouble()).isEqualTo(50);
    assertThat(start(reading("runs", "--verify")).awaitSuccess().output())
        .containsPattern("from C +rig +complete .* 500, agrees");
  }

  @Test
  void samplesThatASenderDropsAtItsEndMakeItsRunIncomplete() {
    create(ringSource(topics().create(name), address).with("runs.topic", runsTopic()));

    start(check("drops").with("--connect", address)).awaitSuccess();

    assertThat(start(reading("runs")).awaitSuccess().output())
        .containsPattern("rig +incomplete .* 7 +3 ");
  }

  @Test
  void aReaderRacingAMillionUpdatesSeesNoTornValueAndEndsWithEachKeysLast() {
    topics().create(name);
    create(ringSink(name, address).ofBytes().with("rdma.protocol", "table"));
    Command race = check("table_race").with("--listen", address, KEYS, UPDATES);

    Program reader = start(race);
    worker().program().awaitLog(name + "-0: Connected");
    topics().write(IntStream.range(0, UPDATES).mapToObj(this::update));

    long changesSeen = Long.parseLong(reader.awaitSuccess().output().strip());
    assertThat(changesSeen).as("changes seen during the race").isGreaterThan(10L * KEYS);
    assertThat(start(race).awaitSuccess().output().strip())
        .as("changes that a later reader sees")
        .isEqualTo(Integer.toString(KEYS));
  }

  private ProducerRecord<byte[], byte[]> update(int n) {
    var value = ByteBuffer.allocate(Long.BYTES * (1 + n % 13)).order(ByteOrder.nativeOrder());
    while (value.hasRemaining()) {
      value.putLong(n);
    }
    return new ProducerRecord<>(name, ("k" + n % KEYS).getBytes(UTF_8), value.array());
  }
}
