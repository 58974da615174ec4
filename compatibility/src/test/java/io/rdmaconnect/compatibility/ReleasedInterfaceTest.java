package io.rdmaconnect.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All that the release offered is still here. Additions pass. */
class ReleasedInterfaceTest {
  @Test
  void codeWrittenForTheReleaseStillCompilesAndLinks() throws Exception {
    byte[] released = Files.readAllBytes(Pinned.INTERFACE.resolve("java-api.jar"));

    assertKept(JavaApi.breaks(released, JavaApi.jar(JavaApi.classFiles())));
  }

  @Test
  void aWorkerFindsEveryPluginAndTaskClass() throws IOException {
    assertStillHas("plugins.txt", Plugins.list());
  }

  @Test
  void everyKeyKeepsItsTypeItsDefaultAndItsValues() throws IOException {
    var today = new ConfigKeys();
    var released = Pinned.read(Pinned.INTERFACE.resolve("keys.jsonl"), ConfigKeys.Key.class);

    assertKept(released.stream().flatMap(today::breaks).toList());
  }

  @Test
  void everyCommandAndFlagIsStillThere() throws Exception {
    assertStillHas("flags.txt", Cli.flags());
  }

  @Test
  void everyMetricKeepsItsNameAndType(@TempDir Path folder) throws Exception {
    assertStillHas("metrics.txt", Metrics.list(folder));
  }

  @Test
  void theCHeaderKeepsEveryPublicName() throws IOException {
    assertStillHas("c-header.txt", CHeader.declarations(Path.of("../rdma-transport/c/rdmc.h")));
  }

  private static void assertStillHas(String list, Set<String> today) throws IOException {
    List<String> released = Files.readAllLines(Pinned.INTERFACE.resolve(list));
    assertThat(released).as(list).isNotEmpty();
    assertKept(
        released.stream()
            .filter(line -> !today.contains(line))
            .map(line -> "gone or changed: " + line)
            .toList());
  }

  private static void assertKept(List<String> breaks) {
    if (!breaks.isEmpty()) {
      fail(
          "This breaks what the last release promised:%n  %s%nUsers rely on it. Put it back, and"
              + " add the new form beside it. See docs/compatibility.md.",
          String.join("\n  ", breaks));
    }
  }
}
