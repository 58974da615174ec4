package io.rdmaconnect.lab;

import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import java.util.List;

/** {@code ./run lab COMMAND}: runs it in the guest, relays its output and exits as it does. */
final class RunInGuest {
  private static final String GUEST_PATH = "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  private RunInGuest() {}

  public static void main(String[] words) {
    String jdk = System.getProperty("java.home");
    Lab lab = Lab.open("command", Lab.Purpose.BENCHMARK);
    Program program =
        lab.rdma()
            .start(
                Command.of("command", List.of(words))
                    .env("JAVA_HOME", jdk)
                    .env("JAVA_OPTS", String.join(" ", lab.rdma().jvmOptions()))
                    .env("PATH", jdk + "/bin:" + GUEST_PATH));
    System.exit(program.relayUntilExit());
  }
}
