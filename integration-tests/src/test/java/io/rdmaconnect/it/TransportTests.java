package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Runs those of the transport's own tests that need a device, in a JVM where the device is. */
final class TransportTests {
  private static final Path BUILD = Workspace.checkout().resolve("rdma-transport/target");

  private TransportTests() {}

  /** Takes the tests with this tag, from the classes whose names match the regular expression. */
  static void assertPass(LabTest test, Machine machine, String tag, String classes) {
    Path tests = BUILD.resolve("test-classes");
    String libraries = TextFiles.read(BUILD.resolve("test-classpath.txt")).strip();
    String classpath = tests + ":" + BUILD.resolve("classes") + ":" + libraries;

    Program junit =
        test.own(
            machine.start(
                test.lab
                    .java(machine, "transport-tests", "-ea", "-cp", classpath)
                    .with("org.junit.platform.console.ConsoleLauncher", "execute")
                    .with("--scan-classpath", tests, "--include-tag", tag)
                    .with("--include-classname", classes)
                    .with("--fail-if-no-tests", "--disable-banner", "--disable-ansi-colors")
                    .with("--details", "tree", "--reports-dir", test.file("reports"))));
    int status = junit.awaitExit(Duration.ofMinutes(8));

    System.out.print(junit.output());
    assertThat(status).as("the exit status of JUnit, whose report is above").isZero();
    if (machine.isGuest()) {
      for (String outcome : List.of("containers skipped", "tests skipped", "tests aborted")) {
        assertThat(junit.output()).as("the guest can run every test").contains(" 0 " + outcome);
      }
    }
  }
}
