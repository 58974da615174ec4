package io.rdmaconnect.lab.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Linux under QEMU, with the kernel's Soft-RoCE driver as {@code rxe0} on {@code fabric0}. Programs
 * run as root. The guest caches the host's files, so one that changes belongs in {@link
 * Workspace#shared}. The guest's half of this class is in {@code lab/guest/}.
 */
public final class Guest implements RdmaMachine {
  /** How a program in the guest reaches the host's loopback. */
  public static final String HOST_ADDRESS = "10.0.2.2";

  // Compiling is dear under emulation, and the host's JVMs verify the same bytecode.
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:CompileThresholdScaling=20",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote");

  static final String IMAGE_VARIABLE = "RDMA_LAB_GUEST_IMAGE";

  private static final String OWN_ADDRESS = "10.0.2.15";
  private static final int AGENT_PORT = 7000;
  private static final int FORWARDED_PORTS = 32;

  // Fixed addresses let QEMU reuse the code that it translated for an earlier process.
  private static final String KERNEL_OPTIONS =
      "console=ttyS0 quiet panic=-1 mitigations=off norandmaps tsc=reliable no_timer_check"
          + " init_on_alloc=0 apparmor=0 audit=0 cryptomgr.notests";

  private final Workspace workspace;
  private final int agentPort = Ports.next();
  private final Queue<Integer> forwardedPorts =
      new ConcurrentLinkedQueue<>(Stream.generate(Ports::next).limit(FORWARDED_PORTS).toList());
  private final int host;
  private final Command qemuCommand;
  private final List<Program> programs = new CopyOnWriteArrayList<>();
  private volatile @Nullable Program qemu;

  /**
   * A guest that is still powered off.
   *
   * @param host the last byte of its address
   * @param variables {@code NAME=VALUE} for {@code lab/guest/start}
   * @param hardware more options for QEMU
   */
  Guest(Workspace workspace, int host, List<String> variables, List<String> hardware) {
    this.workspace = workspace;
    this.host = host;
    qemuCommand = qemuCommand(image(), variables).with(hardware);
    workspace.write(
        ".guest",
        workspace.shared() + "\n" + Workspace.checkout().resolve("lab/guest/start") + "\n");
  }

  private static Path image() {
    String image = System.getenv(IMAGE_VARIABLE);
    if (image == null || System.getenv("RDMA_LAB_ISOLATED") == null) {
      throw new IllegalStateException(
          "The guest needs its image and a network namespace. Start this through ./run.");
    }
    return Path.of(image);
  }

  static Guest boot(Workspace workspace, int processors) {
    Guest guest = new Guest(workspace, 1, List.of(), List.of("-smp", String.valueOf(processors)));
    guest.powerOn();
    return guest;
  }

  /** Boots a guest that is off, with the addresses that it had before. */
  public void powerOn() {
    startQemu();
    awaitReady();
  }

  /** Stops it at once, so that it says goodbye to nobody. Only the shared directory survives. */
  public void powerOff() {
    Program running = qemu;
    if (running != null) {
      running.kill();
      programs.forEach(Program::awaitExit);
      programs.clear();
      qemu = null;
    }
  }

  void startQemu() {
    qemu = new Host(workspace).start(qemuCommand);
  }

  void awaitReady() {
    qemu().awaitLog("The guest is ready");
  }

  private Program qemu() {
    return requireNonNull(qemu, "The guest is powered off.");
  }

  private Command qemuCommand(Path image, List<String> variables) {
    String forwards =
        forward(agentPort, AGENT_PORT)
            + forwardedPorts.stream().map(port -> forward(port, port)).collect(joining());
    return Command.of("guest", "qemu-system-x86_64", "-nodefaults", "-no-reboot")
        .with("-accel", "tcg,thread=multi", "-m", "4G")
        // Newer models add AVX and "fast" string copies, which are slow to emulate.
        .with("-cpu", "Nehalem")
        .with("-display", "none", "-serial", "stdio")
        .with("-kernel", image.resolve("vmlinuz"), "-initrd", image.resolve("initrd"))
        // The kernel gives init the options that it does not know, as its environment.
        .with("-append", KERNEL_OPTIONS + " " + String.join(" ", variables))
        .with("-virtfs", export("host", Path.of("/")) + ",readonly=on")
        .with("-virtfs", export("shared", workspace.shared()))
        .with("-netdev", "user,id=host,ipv6=off" + forwards)
        .with("-device", "virtio-net-pci,netdev=host,romfile=")
        // The guest's tests take the longest, so it goes before those on the host, where that is
        // allowed.
        .under("nice", "-n", "-10");
  }

  private static String forward(int hostPort, int guestPort) {
    return ",hostfwd=tcp:127.0.0.1:" + hostPort + "-" + OWN_ADDRESS + ":" + guestPort;
  }

  private static String export(String tag, Path directory) {
    return "local,security_model=none,multidevs=remap,mount_tag=%s,path=%s"
        .formatted(tag, directory.toString().replace(",", ",,"));
  }

  // One at a time, as the agent's listener keeps no backlog.
  @Override
  public synchronized Program start(Command command) {
    Program.Files files =
        Program.Files.prepare(
            workspace, command.env("RDMA_TEST_ADDRESS", address()).env("RDMA_TEST_GUEST", 1));
    try {
      Socket agent = new Socket(InetAddress.ofLiteral("127.0.0.1"), agentPort);
      BufferedReader answers =
          new BufferedReader(new InputStreamReader(agent.getInputStream(), UTF_8));
      agent.getOutputStream().write((files.script() + "\n").getBytes(UTF_8));
      agent.setSoTimeout((int) Wait.PATIENCE.toMillis());
      int pid = readNumber(answers);
      agent.setSoTimeout(0);
      Program program = new Program(this, files, pid, exitStatus(agent, answers));
      programs.add(program);
      return workspace.adopt(program);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The guest did not start " + command.name() + ".\n" + qemu().tail(), e);
    }
  }

  private static CompletableFuture<Integer> exitStatus(Socket agent, BufferedReader answers) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (agent) {
            return readNumber(answers);
          } catch (IOException guestEnded) {
            return Program.KILLED;
          }
        },
        Thread::startVirtualThread);
  }

  private static int readNumber(BufferedReader answers) throws IOException {
    String line = answers.readLine();
    if (line == null) {
      throw new IOException("The agent closed the connection.");
    }
    return Integer.parseInt(line);
  }

  @Override
  public InetSocketAddress freeTcpAddress() {
    Integer port = forwardedPorts.poll();
    if (port == null) {
      throw new IllegalStateException("All forwarded ports are taken. Raise FORWARDED_PORTS.");
    }
    return new InetSocketAddress(InetAddress.ofLiteral(OWN_ADDRESS), port);
  }

  @Override
  public List<String> jvmOptions() {
    return JVM_OPTIONS;
  }

  @Override
  public boolean isGuest() {
    return true;
  }

  @Override
  public String address() {
    return "192.0.2." + host;
  }

  @Override
  public void close() {
    powerOff();
  }
}
