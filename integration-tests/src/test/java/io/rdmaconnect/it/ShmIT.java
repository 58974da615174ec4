package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Both directions from the two zips alone, on a host with no RDMA library. */
@On(Link.SHM)
@Order(2)
class ShmIT extends LabTest {
  private static final int COUNT = 20_000;

  @Test
  void workerAndCommandHaveOnlyTheZipsAndNoRdmaLibrary() {
    assertThat(lab.distribution().pluginPath().startsWith(Workspace.checkout())).isFalse();
    assertThat(lab.distribution().launcher().startsWith(Workspace.checkout())).isFalse();
    Path process = Path.of("/proc/" + worker().program().pid());
    assertThat(TextFiles.read(process.resolve("environ")).split("\0"))
        .filteredOn(variable -> variable.startsWith("CLASSPATH="))
        .singleElement()
        .asString()
        .contains("connect-runtime")
        .doesNotContain("rdmaconnect", Workspace.checkout().toString() + "/");

    for (String library : List.of("libibverbs.so", "librdmacm.so")) {
      Path installed = Path.of(lab.host().run("gcc", "-print-file-name=" + library + ".1").strip());
      assertThat(installed).exists();
      assertThat(process.resolve("root" + installed.normalize().getParent())).isDirectory();
      assertThat(process.resolve("root" + installed.normalize())).doesNotExist();
      assertThat(TextFiles.read(process.resolve("maps"))).doesNotContain(library);
    }
    Program doctor = start(cli("doctor"));
    doctor.awaitExit();
    assertThat(doctor.output()).contains("libibverbs").containsIgnoringCase("install");
  }

  @Test
  void samplesReachKafka() {
    String address = link.freeAddress();
    long before = System.currentTimeMillis();
    create(ringSource(topics().create(name), address));

    send(address, "--stream", "rig", "--count", COUNT).awaitSuccess();

    List<TopicRecord> records = topics().read(name, COUNT);
    Samples.assertGenerated(records, COUNT);
    assertThat(records.stream().map(TopicRecord::key).distinct()).containsExactly("rig");
    assertThat(records.getFirst().raw().timestamp()).isBetween(before, System.currentTimeMillis());
  }

  @Test
  void recordsReachTheReceiverAndAreCommitted() {
    String address = link.freeAddress();
    topics().write(Samples.records(topics().create(name), COUNT));
    create(ringSink(name, address));

    Program receiver = receive(address, "--count", COUNT).awaitSuccess();

    Samples.assertReceived(jsonLines(receiver.outputFile()), name, COUNT);
    topics().awaitCommittedOffset(name, name, COUNT);
  }

  @Test
  void aVerbsConnectorNamesTheMissingLibrary() {
    var config = ringSource(name, "127.0.0.1:1337").with("rdma.transport", "rc");

    String trace = own(worker().rest().post(config)).awaitFailure();

    assertThat(trace.lines().findFirst().orElseThrow())
        .contains("libibverbs")
        .containsIgnoringCase("install");
  }
}
