package io.rdmaconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code up} refuses before it starts anything. */
class UpTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          up --rest-port 0          | --rest-port is 0
          up --kafka-port 65535     | --controller-port is 65536
          up --rest-port 9093       | Two ports are the same
          up --broker-property log.dirs=/srv | Choose that with --data
          up --data /srv/a,b        | has a comma
          """)
  void aWrongOptionIsNamed(String words, String message) {
    assertThat(Invocation.start(words).exits(2).err()).contains(message);
  }

  @Test
  void aFolderTooDeepForASocketIsNamed() {
    assertThat(Invocation.start("up --data ?", folder.resolve("x".repeat(100))).exits(2).err())
        .contains("--data cannot hold the socket", "shorter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"topic":"a"}                                           | gives its connector no name
          [{"name":"a","config":{}},{"name":"a","config":{}}]     | Two connectors are named a
          {"name":                                                | This is not JSON
          """)
  void aWrongConfigFileIsNamed(String text, String message) throws IOException {
    Path file = Files.writeString(folder.resolve("rig.json"), text);

    assertThat(Invocation.start("up ?", file).exits(1).err()).contains(message, "rig.json");
  }

  @Test
  void aCopyWithNoKafkaNamesTheZipThatHasIt() {
    assertThat(Invocation.start("up --data ?", folder.resolve("data")).exits(1).err())
        .contains("rdma-connect-standalone");
    assertThat(folder).isEmptyDirectory();
  }
}
