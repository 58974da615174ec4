package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
