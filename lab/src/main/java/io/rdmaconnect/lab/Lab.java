package io.rdmaconnect.lab;

import io.rdmaconnect.lab.kafka.Broker;
import io.rdmaconnect.lab.kafka.KafkaJars;
import io.rdmaconnect.lab.kafka.Topics;
import io.rdmaconnect.lab.kafka.WorkerSetup;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Host;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.RdmaMachine;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A broker, an RDMA device and the packaged product. Each part starts when it is first used. */
public final class Lab implements AutoCloseable {
  /** What a run is for, which decides between starting soon and running fast. */
  public enum Purpose {
    /** JVMs skip C2. The guest has one processor, so QEMU cannot race the JIT's code patching. */
    TEST(1, List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")),
    /** The host's JVMs run as they would in production, and the guest has two processors. */
    BENCHMARK(2, List.of());

    private final int guestProcessors;

    @SuppressWarnings("ImmutableEnumChecker") // It comes from List.of.
    private final List<String> hostJvmOptions;

    Purpose(int guestProcessors, List<String> hostJvmOptions) {
      this.guestProcessors = guestProcessors;
      this.hostJvmOptions = hostJvmOptions;
    }
  }

  private final Purpose purpose;
  private final Workspace workspace;
  private final Lazy<Broker> broker;
  private final Lazy<RdmaMachine> rdma;
  private final Lazy<Distribution> distribution;
  private boolean closed;

  private Lab(Workspace workspace, Purpose purpose) {
    this.purpose = purpose;
    this.workspace = workspace;
    // A deleted topic's gigabytes would otherwise be written to disk during later trials.
    Map<String, String> overrides =
        purpose == Purpose.BENCHMARK ? Map.of("log.segment.delete.delay.ms", "100") : Map.of();
    broker = new Lazy<>(() -> newBroker(overrides));
    rdma = new Lazy<>(() -> RdmaMachine.open(workspace, purpose.guestProcessors));
    Path zips = Workspace.checkout().resolve("target/dist");
    distribution = new Lazy<>(() -> Distribution.unpack(workspace, zips, "built"));
  }

  /** Opens a lab that logs to {@code target/lab/NAME}, and closes at the latest with the JVM. */
  public static Lab open(String name, Purpose purpose) {
    Lab lab = new Lab(new Workspace(name), purpose);
    Runtime.getRuntime().addShutdownHook(new Thread(lab::close, "lab-close"));
    return lab;
  }

  public Workspace workspace() {
    return workspace;
  }

  public Host host() {
    return new Host(workspace);
  }

  public RdmaMachine rdma() {
    return rdma.get();
  }

  public Broker broker() {
    return broker.get();
  }

  /** Starts a broker apart from the lab's own, which the caller must close. */
  public Broker newBroker(Map<String, String> overrides) {
    return new Broker(workspace, KafkaJars.standard(), purpose.hostJvmOptions, overrides);
  }

  public Topics topics() {
    return broker().topics();
  }

  public Distribution distribution() {
    return distribution.get();
  }

  /** A worker for this lab's broker, with the plugin's zip unpacked into its plugin path. */
  public WorkerSetup worker(Machine machine) {
    WorkerSetup setup = new WorkerSetup(workspace, machine, broker(), distribution().pluginPath());
    return machine.isGuest() ? setup.longSessions() : setup.jvmOptions(purpose.hostJvmOptions);
  }

  /** {@code rdma-connect SUBCOMMAND ARGUMENTS} from the zip, to start on that machine. */
  public Command cli(Machine machine, String subcommand, Object... arguments) {
    return cli(distribution(), machine, subcommand, arguments);
  }

  public Command cli(Distribution from, Machine machine, String subcommand, Object... arguments) {
    return Command.of(subcommand, from.launcher(), subcommand)
        .with(arguments)
        .env("JAVA_HOME", System.getProperty("java.home"))
        .env("JAVA_OPTS", String.join(" ", jvmOptions(machine)));
  }

  /** This JVM's {@code java} with native access, to start on that machine. */
  public Command java(Machine machine, String name, Object... arguments) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return Command.of(name, java, jvmOptions(machine), "--enable-native-access=ALL-UNNAMED")
        .with("-XX:ErrorFile=" + workspace.shared().resolve("hs_err_%p.log"))
        .with(arguments);
  }

  /** Compiles a C program on the host, with warnings as errors. It runs on either machine. */
  public Path compileC(String name, Object... sourcesAndOptions) {
    Path program = workspace.directory("bin").resolve(name);
    host()
        .run(
            Command.of("gcc", "gcc", "-std=c99", "-O2", "-Wall", "-Wextra", "-Werror")
                .with("-o", program)
                .with(sourcesAndOptions));
    return program;
  }

  /** A path for a Unix socket. */
  public Path socket(String name) {
    return workspace.directory("sockets").resolve(name);
  }

  private List<String> jvmOptions(Machine machine) {
    return machine.isGuest() ? machine.jvmOptions() : purpose.hostJvmOptions;
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      broker.ifStarted().ifPresent(started -> started.topics().close());
      workspace.close();
    }
  }
}
