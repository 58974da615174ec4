package io.rdmaconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/rdma-connect on a stand-in for java, which prints its process id and arguments. */
class LauncherTest {
  @TempDir Path folder;
  private Path home;
  private Path javaHome;
  private Path link;

  private record Result(long pid, int status, List<String> lines) {}

  @BeforeEach
  void install() throws IOException {
    home = folder.toRealPath().resolve("my tools");
    javaHome = folder.resolve("my java");
    executable(
        home.resolve("bin/rdma-connect"), Files.readString(Path.of("src/dist/bin/rdma-connect")));
    executable(
        javaHome.resolve("bin/java"),
        """
        #!/bin/sh
        [ "$1" != -version ] || { echo 'openjdk version "1.8.0_402"' >&2; exit; }
        printf '%s\\n' $$ "$@"
        """);
    link = Files.createSymbolicLink(folder.resolve("link"), Path.of("my tools/bin/rdma-connect"));
  }

  @Test
  void becomesJavaWithItsOptionsThroughALinkAndSpaces() throws Exception {
    Files.writeString(javaHome.resolve("release"), "JAVA_VERSION=\"25.0.1\"\n");

    Result result = run("-Xmx64m -XX:+UseZGC -Dglob=*");

    assertThat(result.lines())
        .startsWith(Long.toString(result.pid()), "--enable-native-access=ALL-UNNAMED")
        .containsSubsequence("-Xmx64m", "-XX:+UseZGC", "-Dglob=*", "-cp", home + "/lib/*")
        .endsWith(Main.class.getName(), "send", "two words")
        .doesNotContain("-XX:+UseSerialGC");
  }

  @Test
  void saysThatJavaIsTooOld() throws Exception {
    assertThat(run("").lines()).singleElement().asString().contains("25 or later", "is Java 8");

    Files.writeString(javaHome.resolve("release"), "JAVA_VERSION=\"21\"\n");
    Result result = run("");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.lines()).singleElement().asString().contains("is Java 21", "JAVA_HOME");
  }

  @Test
  void saysThatJavaHomeHoldsNoJava() throws Exception {
    Files.delete(javaHome.resolve("bin/java"));

    assertThat(run("").lines()).singleElement().asString().contains("has no bin/java");
  }

  @Test
  void givesJavaUtf8InPlaceOfTheCLocale() throws Exception {
    executable(javaHome.resolve("bin/java"), "#!/bin/sh\necho \"${LC_ALL:-}\"\n");

    assertThat(run("").lines()).containsExactly("C.UTF-8");
  }

  private Result run(String javaOptions) throws Exception {
    var builder =
        new ProcessBuilder(link.toString(), "send", "two words").redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", javaHome.toString());
    builder.environment().put("JAVA_OPTS", javaOptions);
    builder.environment().put("LC_ALL", "C");
    Process process = builder.start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    return new Result(process.pid(), process.waitFor(), lines);
  }

  private static void executable(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
