package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.kafka.WorkerSetup;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Two senders stream through a source, a topic and a sink into a file, while faults strike. The
 * seed picks the settings and the faults, and {@link FaultMixChecker} judges the outcome.
 */
@On(Link.SHM)
class FaultMixIT extends LabTest {
  private static final int RATE_HZ = 1000;

  private enum Fault {
    KILL_BROKER,
    KILL_WORKER,
    FREEZE_BROKER,
    FREEZE_WORKER,
    KILL_SENDER,
    FREEZE_SENDER,
    KILL_RECEIVER,
    FREEZE_RECEIVER,
    PAUSE,
    RECONFIGURE
  }

  private final String in = link.freeAddress();
  private final String out = link.freeAddress();
  private final Path output = file("out.jsonl");
  private final List<FaultMixChecker.Life> lives = new ArrayList<>();
  private final FaultMixChecker.Life[] current = new FaultMixChecker.Life[2];
  private FaultMixSettings settings;
  private Random random;
  private Worker mixWorker;
  private List<Connector> connectors;
  private Program receiver;
  private int messages;

  @Test
  void aShortMix() throws Exception {
    run(7, 10_000, List.of(Fault.KILL_SENDER, Fault.RECONFIGURE, Fault.KILL_RECEIVER, Fault.PAUSE));
  }

  /** {@code -Dseeds=3,5} runs only those. */
  static Stream<Integer> seeds() {
    String given = System.getProperty("seeds");
    return given == null
        ? IntStream.range(0, 20).boxed()
        : Stream.of(given.split(",")).map(Integer::valueOf);
  }

  @Soak
  @ParameterizedTest
  @MethodSource("seeds")
  void aSeededMix(int seed) throws Exception {
    Fault[] all = Fault.values();
    // Each kind leads for some seeds, so that it strikes while both senders stream.
    List<Fault> faults = new ArrayList<>(List.of(all[seed % all.length]));
    new Random(seed * 7919L).ints(4, 0, all.length).forEach(index -> faults.add(all[index]));
    run(seed, 35_000, faults);
  }

  private void run(int seed, int messagesEach, List<Fault> faults) throws Exception {
    messages = messagesEach;
    random = new Random(seed);
    settings = FaultMixSettings.ofSeed(seed);
    System.out.println("Seed " + seed + ": " + settings + ", " + faults);
    String registry = settings.needsRegistry() ? own(new Registry(lab)).url() : "";
    WorkerSetup setup = lab.worker(machine()).shortSessions();
    mixWorker = own((settings.isExactlyOnce() ? setup.exactlyOnce() : setup).start());
    topics().create(name);
    ConnectorConfig source = settings.source(ringSource(name, in), registry);
    ConnectorConfig sink =
        settings.sink(ringSink(name + "-sink", out).with("topics", name), registry);
    connectors = List.of(mixWorker.create(source), mixWorker.create(sink));
    startReceiver();
    startSender(0);
    startSender(1);
    topics().read(name, 1);

    for (Fault fault : faults) {
      sleep(300, 2000);
      strike(fault, source);
    }

    await("the senders end", () -> Stream.of(current).noneMatch(life -> life.sender().isAlive()));
    var checker = new FaultMixChecker(settings, topics().read(name, 1));
    lives.forEach(checker::checkWhatWasTold);
    await("the receiver has the topic", () -> checker.isAllIn(output));
    receiver.stop();
    checker.checkFile(jsonLines(output));
    assertThat(receiver.errors()).doesNotContain("jumps");
  }

  private void strike(Fault fault, ConnectorConfig source) throws InterruptedException {
    int sender = random.nextInt(2);
    switch (fault) {
      case KILL_BROKER -> {
        lab.broker().program().kill();
        try {
          sleep(9000, 12_000);
        } finally {
          lab.broker().start();
        }
      }
      case KILL_WORKER -> {
        mixWorker.kill();
        mixWorker.startAgain();
      }
      case FREEZE_BROKER -> freeze(lab.broker().program());
      case FREEZE_WORKER -> freeze(mixWorker.program());
      case KILL_SENDER -> {
        current[sender].sender().kill();
        startSender(sender);
      }
      case FREEZE_SENDER -> freeze(current[sender].sender());
      case KILL_RECEIVER -> {
        receiver.kill();
        startReceiver();
      }
      case FREEZE_RECEIVER -> freeze(receiver);
      case PAUSE -> {
        Connector paused = connectors.get(sender);
        call(paused, "/pause", null);
        sleep(500, 3000);
        call(paused, "/resume", null);
      }
      case RECONFIGURE ->
          call(
              connectors.getFirst(),
              "/config",
              source.with("poll.max.records", 1 + random.nextInt(500)).settings());
    }
  }

  /** The worker may still be finding its way back from the fault before. */
  private static void call(Connector connector, String path, Object body) {
    Wait.patiently(connector.name() + path)
        .ignoreExceptions()
        .untilAsserted(() -> connector.call("PUT", path, body));
  }

  /** Some freezes outlast the peers' timeout and the worker's session, and some do not. */
  private void freeze(Program program) throws InterruptedException {
    program.signal("STOP");
    try {
      sleep(500, 7000);
    } finally {
      program.signal("CONT");
    }
  }

  private void sleep(int leastMillis, int mostMillis) throws InterruptedException {
    Thread.sleep(random.nextInt(leastMillis, mostMillis));
  }

  /** Restarts a task that Connect has failed, as for a fenced transaction, like an operator. */
  private void await(String what, Callable<Boolean> done) {
    Wait.patiently(what)
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () -> {
              for (Connector connector : connectors) {
                if (connector.taskStates().contains("FAILED")) {
                  System.out.println(
                      "Restarting "
                          + connector
                              .status()
                              .at("/tasks/0/trace")
                              .asText()
                              .lines()
                              .findFirst()
                              .orElse(""));
                  connector.restartTask(0);
                }
              }
              return done.call();
            });
  }

  private void startSender(int index) {
    int number = lives.size();
    Path input = writeFile(number + ".jsonl", FaultMixChecker.input(settings, number, messages));
    Program sender =
        send(
            in,
            "--stream",
            "rig-" + index,
            "--format",
            "bytes",
            "--input",
            input,
            "--rate",
            RATE_HZ,
            "--timeout",
            0,
            "-X",
            "rdma.peer.timeout.ms=4000");
    current[index] = new FaultMixChecker.Life(number, messages, sender);
    lives.add(current[index]);
  }

  private void startReceiver() {
    receiver = receive(out, "--output", output, "-X", "rdma.peer.timeout.ms=4000");
  }
}
