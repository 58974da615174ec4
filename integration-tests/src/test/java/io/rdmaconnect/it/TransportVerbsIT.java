package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/**
 * Runs the transport's own tests that are tagged {@code verbs}, where the device is. They go first,
 * as they remove that device. {@code -Dverbs.tests=REGEX} chooses among their classes.
 */
@On(Link.VERBS)
@Order(1)
class TransportVerbsIT extends LabTest {
  private static final Path BUILD = Workspace.checkout().resolve("rdma-transport/target");

  @Test
  void passOnTheDevice() {
    Path tests = BUILD.resolve("test-classes");
    String libraries = TextFiles.read(BUILD.resolve("test-classpath.txt")).strip();
    String classpath = tests + ":" + BUILD.resolve("classes") + ":" + libraries;

    Program junit =
        start(
            lab.java(machine(), "transport-tests", "-ea", "-cp", classpath)
                .with("org.junit.platform.console.ConsoleLauncher", "execute")
                .with("--scan-classpath", tests, "--include-tag", "verbs")
                .with("--include-classname", System.getProperty("verbs.tests", ".*"))
                .with("--fail-if-no-tests", "--disable-banner", "--disable-ansi-colors")
                .with("--details", "tree", "--reports-dir", file("reports")));
    int status = junit.awaitExit(Duration.ofMinutes(8));

    System.out.print(junit.output());
    assertThat(status).as("the exit status of JUnit, whose report is above").isZero();
    if (machine().isGuest()) {
      for (String outcome : List.of("containers skipped", "tests skipped", "tests aborted")) {
        assertThat(junit.output()).as("the guest can run every test").contains(" 0 " + outcome);
      }
    }
  }
}
