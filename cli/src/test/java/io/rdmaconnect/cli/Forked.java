package io.rdmaconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One command in a JVM of its own, with a 64 MB heap, for what needs a real process. */
record Forked(Process process, Path errors) implements AutoCloseable {
  static Forked start(Path folder, String words, Object... values) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx64m", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(Invocation.arguments(words, values)));
    Path errors = Files.createTempFile(folder, "stderr", ".txt");
    return new Forked(new ProcessBuilder(command).redirectError(errors.toFile()).start(), errors);
  }

  Forked exits(int expected) throws IOException, InterruptedException {
    assertThat(process.waitFor(Invocation.TIMEOUT)).as("has ended, after: %s", err()).isTrue();
    assertThat(process.exitValue()).as("the status, after: %s", err()).isEqualTo(expected);
    return this;
  }

  /** Sends SIGTERM. {@link Process#destroy} would close the pipes as well. */
  Forked terminate() {
    process.toHandle().destroy();
    return this;
  }

  String err() throws IOException {
    return Files.readString(errors);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
