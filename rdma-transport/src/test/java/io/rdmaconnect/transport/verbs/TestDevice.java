package io.rdmaconnect.transport.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The RDMA device that the tests are given. */
final class TestDevice {
  private static final AtomicInteger PORTS = new AtomicInteger(21_000);

  private TestDevice() {}

  static String host() {
    return Objects.requireNonNull(
        System.getenv("RDMA_TEST_ADDRESS"), "Set RDMA_TEST_ADDRESS, or use ./run test");
  }

  static int newPort() {
    return PORTS.incrementAndGet();
  }

  static String newAddress() {
    return host() + ":" + newPort();
  }

  static String run(String script) throws IOException, InterruptedException {
    Process process = new ProcessBuilder("sh", "-c", script).redirectErrorStream(true).start();
    assertThat(process.waitFor(30, TimeUnit.SECONDS)).as("'%s' ends", script).isTrue();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.exitValue()).as(output).isZero();
    return output;
  }

  static String pinnedMemory() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmPin"))
        .findFirst()
        .orElseThrow();
  }
}
