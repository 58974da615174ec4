package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The product on Soft-RoCE, while the wrappers of {@code lab/adapters} keep an adapter's rules. */
@On(Link.VERBS)
class AdapterProfilesIT extends LabTest {
  private final Path header = lab.distribution().launcher().resolveSibling("../c").normalize();

  @BeforeEach
  void requireTheGuest() {
    assumeTrue(machine().isGuest(), "The profiles wrap Soft-RoCE. Run: ./run test --soft-roce");
  }

  /** These tests choose their profiles themselves, so that one JVM serves them all. */
  @Test
  void linksKeepEachAdaptersRules() {
    TransportTests.assertPass(this, under("mlx5"), "adapters", ".*AdapterProfilesTest");
  }

  @Test
  void cPeersKeepEachAdaptersRules() {
    Command checks =
        compile(
            Workspace.checkout().resolve("integration-tests/src/test/c/adapter_checks.c"),
            "-I" + ProfiledGuest.SOURCES,
            "-fPIC",
            "-Wl,--wrap=rdma_connect,--wrap=rdma_accept");

    Program program = own(under("mlx5").start(checks.with(link.freeAddress(), link.freeAddress())));

    assertThat(program.awaitSuccess().output()).contains("registered_memory_has_its_pages");
  }

  @Soak
  @Test
  void theDoctorSaysThatIwarpCannotBeUsed() {
    Program doctor = own(under("iwarp").start(cli("doctor")));

    assertThat(doctor.awaitExit()).isOne();
    assertThat(doctor.output()).contains("rxe0 port 1", "iWARP", "RoCE");
  }

  /** On InfiniBand a datagram has no IP address, which the tests of frames expect. */
  @Soak
  @ParameterizedTest
  @CsvSource({
    "mlx5, RingOverVerbs|Frames",
    "bnxt_re, RingOverVerbs|Frames",
    "irdma, RingOverVerbs|Frames",
    "infiniband, RingOverVerbs"
  })
  void theTransportKeepsItsPromisesUnder(String profile, String classes) {
    TransportTests.assertPass(this, under(profile), "verbs", ".*[.](" + classes + ")Test");
  }

  @Soak
  @Test
  void defaultConnectorsStreamFromAndToCPeersUnderBnxtRe() {
    int count = 300;
    Machine guest = under("bnxt_re");
    String source = link.freeAddress();
    String sink = link.freeAddress();
    Worker worker = own(lab.worker(guest).memlock(Link.MEMLOCK_BYTES).start());
    worker.create(ConnectorConfig.source(topics().create(name)).listening(source));
    worker.create(ConnectorConfig.sink(name + "-sink").dialling(sink).with("topics", name));
    Wait.until("the source listens", () -> Counters.ofSource(worker, name).isListening());
    Command example = compile(header.resolve("examples/receiver.c"));

    Program receiver = own(guest.start(example.with("--listen", sink, count)));
    own(guest.start(VillasPeer.sender("rc", source, count, 1000, 1))).awaitSuccess();

    Samples.assertEach(
        topics().read(name, count),
        count,
        record -> VillasPeer.Frame.of(record.json()),
        n -> VillasPeer.frame(0, n));
    assertThat(receiver.awaitSuccess().output()).hasLineCount(count);
    topics().awaitCommittedOffset(name + "-sink", name, count);
  }

  private Machine under(String profile) {
    return new ProfiledGuest(machine(), profile);
  }

  private Command compile(Path source, Object... options) {
    String program = name + "-" + source.getFileName().toString().replace(".c", "");
    return Command.of(
        program,
        lab.compileC(
            program,
            "-pedantic",
            "-I" + header,
            source,
            List.of(options),
            "-lrdmacm",
            "-libverbs"));
  }
}
