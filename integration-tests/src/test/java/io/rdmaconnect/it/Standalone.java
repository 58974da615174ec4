package io.rdmaconnect.it;

import com.sun.security.auth.module.UnixSystem;
import io.rdmaconnect.lab.Distribution;
import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.kafka.ConnectClient;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** The standalone zip, unpacked outside the checkout by a user who is not root. */
final class Standalone implements AutoCloseable {
  private static final int NOBODY = 65_534;

  /** The user's home folder. Its name has what a shell or a properties file could misread. */
  final Path home;

  private final Lab lab;
  private final Path launcher;
  private final boolean asRoot = new UnixSystem().getUid() == 0;
  int kafkaPort;
  int restPort;
  private int controllerPort;

  Standalone(Lab lab) throws IOException {
    this.lab = lab;
    home = Files.createTempDirectory("lab's home #");
    Path zip = Files.copy(Distribution.standaloneZip(), home.resolve("standalone.zip"));
    if (asRoot) {
      lab.host().run("chown", "-R", NOBODY, home);
    }
    lab.host().run(asUser(Command.of("unzip", "unzip", "-q", zip, "-d", home)));
    String folder = Distribution.standaloneZip().getFileName().toString().replace(".zip", "");
    launcher = home.resolve(folder).resolve("bin/rdma-connect");
    takeOtherPorts();
  }

  void takeOtherPorts() {
    kafkaPort = lab.host().freeTcpAddress().getPort();
    controllerPort = lab.host().freeTcpAddress().getPort();
    restPort = lab.host().freeTcpAddress().getPort();
  }

  Path data() {
    return home.resolve("rdma-data");
  }

  /** It leads a process group, as it does when a shell on a terminal starts it. */
  Command up(Object... arguments) {
    return cli("up", "--kafka-port", kafkaPort, "--controller-port", controllerPort)
        .with("--rest-port", restPort)
        .with(arguments)
        .under("setsid", "env", "--default-signal=INT");
  }

  /** Signals the whole process group, as a terminal does. */
  int pressCtrlC(Program up) {
    lab.host().run("kill", "-s", "INT", "--", -up.pid());
    return up.awaitExit();
  }

  Command cli(String subcommand, Object... arguments) {
    return asUser(Command.of(subcommand, launcher, subcommand).with(arguments));
  }

  Command reading(String subcommand, Object... arguments) {
    return cli(subcommand, "--bootstrap-server", "localhost:" + kafkaPort).with(arguments);
  }

  Command asUser(Command command) {
    String quickJvm = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
    Command atHome =
        command
            .under("env", "--chdir", home)
            .env("HOME", home)
            .env("JAVA_HOME", System.getProperty("java.home"))
            .env("JAVA_OPTS", quickJvm)
            .env("KAFKA_OPTS", quickJvm);
    return asRoot
        ? atHome.under(
            "setpriv",
            "--reuid=" + NOBODY,
            "--regid=" + NOBODY,
            "--clear-groups",
            "--pdeathsig=KILL")
        : atHome;
  }

  ConnectClient rest() {
    return new ConnectClient(URI.create("http://127.0.0.1:" + restPort));
  }

  @Override
  public void close() {
    lab.host().run("rm", "-rf", home);
  }
}
