package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A new user's mistakes that need no device. Each is answered with its cause and its remedy. */
@On(Link.SHM)
class ShmMistakesIT extends LabTest {
  private static final String[] OTHER_SIGNALS = {
    "has 10 values, but signals lists 3", "Make signals match"
  };

  private final String address = link.freeAddress();

  @Test
  void noLibrary() {
    assertFails(
        machine(),
        cli("receive", "--listen", "127.0.0.1:1337"),
        "Cannot load librdmacm.so.1",
        "apt install libibverbs1");
  }

  @Test
  void noDevice() {
    assumeFalse(Files.exists(Path.of("/sys/class/infiniband")), "This host has RDMA drivers.");
    String[] advice = {"has no RDMA device", "Load the adapter's driver", "Soft-RoCE", "shm"};

    assertFails(lab.host(), cli("doctor"), advice);
    assertFails(lab.host(), cli("receive", "--listen", "127.0.0.1:1337"), advice);
  }

  @Test
  void aBusyAddress() {
    String[] advice = {"in use by another program", "Stop that one"};
    Program other = receive(address).awaitLog("Listening on");

    Connector source = create(ringSource(name, address));

    awaitAdvice(() -> Counters.ofSource(worker(), name).detail(), advice);
    awaitAdvice(worker().program()::output, address + ": the address is in use");
    assertThat(source.taskStates()).containsExactly("RUNNING");
    other.stop();
    awaitListening(name);
  }

  @Test
  void nobodyListening() {
    String[] advice = {address, "nobody is listening", "Start the peer"};

    create(ringSink(topics().create(name), address));

    awaitAdvice(() -> Counters.ofSink(worker(), name).detail(), advice);
    assertFails(machine(), cli("send", "--connect", address, "--timeout", 1), advice);
    assertFails(machine(), cli("doctor", "--connect", address), advice);
  }

  @Test
  void aPeerWithAnotherProtocol() {
    String[] advice = {"one side speaks", "ring", "table", "Give both the same rdma.protocol"};
    Program reader = start(cli("receive", "--listen", address, "--protocol", "table"));

    create(ringSink(topics().create(name), address));

    awaitAdvice(() -> Counters.ofSink(worker(), name).detail(), advice);
    awaitAdvice(reader::errors, advice);
  }

  @Test
  void aSignalCountThatDoesNotMatchAtTheSource() {
    create(ringSource(topics().create(name), address).with("signals", "3f"));

    Program sender = send(address, "--stream", name, "--format", "bytes", "--count", 5);

    assertThat(sender.awaitExit()).isOne();
    assertThat(sender.errors()).contains(OTHER_SIGNALS).contains("rejected 5 of them");
    awaitAdvice(
        () -> String.join("\n", linesAbout("Rejected a message of '" + name + "'")), OTHER_SIGNALS);
    Wait.until("all are counted", () -> Counters.ofSource(worker(), name).get("Rejected") == 5);
  }

  @Test
  void aSignalCountThatDoesNotMatchAtTheReceiver() {
    Program receiver = receive(address, "--signals", "3f");

    assertThat(send(address, "--format", "bytes", "--count", 5).awaitExit()).isOne();

    receiver.stop();
    assertThat(receiver.errors()).contains(OTHER_SIGNALS).contains("5 rejected");
  }

  private Iterable<String> linesAbout(String subject) {
    return worker().program().output().lines().filter(line -> line.contains(subject)).toList();
  }

  private void assertFails(Machine machine, Command command, String... advice) {
    Program program = own(machine.start(command));
    assertThat(program.awaitExit()).as(program.tail()).isEqualTo(1);
    assertThat(program.output() + program.errors()).contains(advice).doesNotContain("\tat ");
  }

  private static void awaitAdvice(Supplier<String> text, String... advice) {
    Wait.patiently("cause and remedy").untilAsserted(() -> assertThat(text.get()).contains(advice));
  }
}
