package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.Lazy;
import io.rdmaconnect.lab.bench.agent.Agent;
import io.rdmaconnect.lab.bench.agent.RemoteAgent;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.report.LatencyPlot;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Guest;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.RdmaMachine;
import io.rdmaconnect.lab.machine.Workspace;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What the rows run on. Each part starts when a row first needs it. */
final class Rig implements AutoCloseable {
  static final int SERVING_PORT = 18_514;
  private static final String HUGE_PAGES = "-XX:+UseTransparentHugePages";
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  /**
   * In the guest a JVM keeps to one processor, so that QEMU cannot run code that another processor
   * is patching. Its compiler then shares that processor, and so had better not run beside the job.
   */
  private static final List<String> GUEST_JVM =
      List.of(
          "-Xbatch",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote",
          // At each PAUSE, QEMU leaves the emulation and takes a lock that all processors share.
          "-XX:DisableIntrinsic=_onSpinWait",
          "-Xms192m",
          "-Xmx192m",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:+AlwaysPreTouch",
          HUGE_PAGES);

  private static final List<String> HOST_JVM =
      List.of(
          "-Xms1g",
          HUGE_PAGES,
          "-Xmx1g",
          "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
          "--add-opens=java.base/java.util.zip=ALL-UNNAMED",
          "-Dagrona.disable.bounds.checks=true");

  final Lab lab;
  final Options options;
  final LatencyPlot plot;
  private final Lazy<Ends> verbs = new Lazy<>(() -> primed(startVerbs()));
  private final Lazy<Worker> worker = new Lazy<>(this::startWorker);
  private final Lazy<String> registryUrl = new Lazy<>(this::startRegistry);
  private final Map<String, RemoteAgent> hostAgents = new TreeMap<>();
  private final List<Program> profiled = new ArrayList<>();
  private int names;

  Rig(Lab lab, Options options, LatencyPlot plot) {
    this.lab = lab;
    this.options = options;
    this.plot = plot;
  }

  /** Runs unmeasured rounds for the JIT, and then the measured ones. */
  Rounds alternate(int warmUps, Supplier<Terms> peer, Supplier<Terms> product) {
    for (int round = 0; round < warmUps; round++) {
      var _ = peer.get();
      var _ = product.get();
    }
    return new Rounds(options, peer, product);
  }

  /** The terms of a trial that runs for the chosen time. */
  Terms timed() {
    return options.linkKeys().with("millis", 1000 * options.seconds());
  }

  /** A name that this run has not used. */
  String fresh(String stem) {
    return stem + "-" + ++names;
  }

  String freshSocket() {
    return lab.socket(fresh("link")).toString();
  }

  Ends verbs() {
    return verbs.get();
  }

  /** Ends the guest, which takes the host's time even when it is idle. */
  void leaveVerbs() {
    verbs.ifStarted().ifPresent(_ -> lab.rdma().close());
  }

  /** Two agents on the host that do only this kind of work, so that no other shapes their code. */
  Ends onHost(String kind) {
    return new Ends(
        agent(kind + "-near"), this::freshSocket, agent(kind + "-far"), this::freshSocket);
  }

  RemoteAgent agent(String name) {
    return agent(name, UnaryOperator.identity());
  }

  /** The function may change the command that starts it. */
  RemoteAgent agent(String name, UnaryOperator<Command> change) {
    return hostAgents.computeIfAbsent(name, _ -> startAgent(lab.host(), name, change));
  }

  /** {@code rdma-connect} where verbs run, with the JVM and the processor of an agent there. */
  Command commandOnVerbs(int guestProcessor, String subcommand) {
    Command command = lab.cli(lab.rdma(), subcommand);
    return lab.rdma().isGuest()
        ? pinned(guestProcessor).apply(command.env("JAVA_OPTS", String.join(" ", GUEST_JVM)))
        : command;
  }

  private UnaryOperator<Command> pinned(int guestProcessor) {
    return command ->
        lab.rdma().isGuest() ? command.under("taskset", "-c", guestProcessor) : command;
  }

  Worker worker() {
    return worker.get();
  }

  String registryUrl() {
    return registryUrl.get();
  }

  private String startRegistry() {
    int port = lab.host().freeTcpAddress().getPort();
    lab.host()
        .start(
            Command.of("registry", System.getenv("RDMA_LAB_REGISTRY_JDK") + "/bin/java")
                .with("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .with("-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=" + port)
                .with("-jar", Objects.requireNonNull(System.getenv("RDMA_LAB_REGISTRY_JAR"))))
        .awaitLog("Listening on");
    return "http://127.0.0.1:" + port + "/apis/ccompat/v6";
  }

  private static Ends primed(Ends ends) {
    ends.prime(Terms.NONE.with("pipe", "link").with("rdma.protocol", "send"));
    return ends;
  }

  private Ends startVerbs() {
    RdmaMachine machine = lab.rdma();
    RemoteAgent near = startAgent(machine, "verbs-near", pinned(0));
    InetAddress peer = options.peer();
    if (peer == null) {
      return new Ends(
          near,
          machine::freeRdmaAddress,
          startAgent(machine, "verbs-far", pinned(1)),
          machine::freeRdmaAddress);
    }
    var far = new RemoteAgent(new InetSocketAddress(peer, SERVING_PORT), Bench.deviceAddress());
    return new Ends(
        near,
        machine::freeRdmaAddress,
        far,
        () -> peer.getHostAddress() + ":" + (SERVING_PORT + ++names));
  }

  private RemoteAgent startAgent(Machine machine, String name, UnaryOperator<Command> change) {
    InetSocketAddress address = machine.freeTcpAddress();
    boolean guest = machine.isGuest();
    Command command =
        Command.of(name, Path.of(System.getProperty("java.home"), "bin", "java"))
            .with(guest ? GUEST_JVM : HOST_JVM, guest ? List.of() : recording(name))
            .with(
                "--enable-native-access=ALL-UNNAMED",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
            .with("-XX:ErrorFile=" + lab.workspace().shared().resolve("hs_err_%p.log"))
            .with("-cp", System.getProperty("java.class.path"), Agent.class.getName())
            .with(address.getHostString(), address.getPort())
            .with(guest ? Guest.HOST_ADDRESS : LOOPBACK.getHostAddress());
    Program program = machine.start(change.apply(command));
    program.awaitLog("for jobs from");
    if (!guest) {
      profiled.add(program);
    }
    return new RemoteAgent(new InetSocketAddress(LOOPBACK, address.getPort()), LOOPBACK);
  }

  private Worker startWorker() {
    Path baselines = lab.workspace().directory("baselines");
    lab.host()
        .run("cp", Workspace.checkout().resolve("lab/bench/target/rdma-bench.jar"), baselines);
    Worker started =
        lab.worker(lab.host())
            .set("plugin.path", lab.distribution().pluginPath() + "," + baselines)
            .set("offset.flush.interval.ms", 60_000)
            .jvmOptions("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", HUGE_PAGES)
            .jvmOptions(recording("worker"))
            .start();
    profiled.add(started.program());
    return started;
  }

  /** The options with which a JVM is profiled, if any is. */
  List<String> recording(String name) {
    Path file = lab.workspace().shared().resolve(name + ".jfr");
    return options.profile()
        ? List.of(
            "-XX:StartFlightRecording=settings=profile,filename=" + file,
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+DebugNonSafepoints")
        : List.of();
  }

  /** A JVM writes its recording only if it ends in good order. */
  @Override
  public void close() {
    if (options.profile()) {
      profiled.forEach(Program::stop);
    }
  }
}
