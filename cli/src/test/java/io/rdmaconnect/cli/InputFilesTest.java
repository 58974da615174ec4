package io.rdmaconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How {@code convert} and {@code send} find, read and describe a file. */
class InputFilesTest {
  private static final String CONFIG =
      """
      Bay 4,Relay,1999
      2,1A,1D
      1,Ua,,,kV,0.5,0,0,-9,9,1,1,P
      1,Trip,,,0
      50
      1
      1000,2
      01/01/1970,00:00:05.000000
      01/01/1970,00:00:05.000000
      ASCII
      1
      """;

  private static final String DATA = "1,0,3,0\n2,1000,-4,1\n";

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @ParameterizedTest
  @CsvSource({"a.cfg, a.dat, a.cfg", "A.CFG, A.DAT, A.CFG", "a.cfg, a.DAT, a.DAT"})
  void eitherFileOfARecordingLeadsToTheOther(String config, String data, String named)
      throws IOException {
    write(config, CONFIG);
    write(data, DATA);

    Invocation command = Invocation.start("convert --input ? --to csv", folder.resolve(named));

    assertThat(command.exits(0).lines())
        .containsExactly(
            "# secs,nsecs,offset,sequence,Ua[kV],Trip",
            "5,000000000,nan,0,1.5,0",
            "5,001000000,nan,1,-2.0,1");
    assertThat(command.err()).contains("--time-zone");
  }

  @Test
  void aDatBesideAnotherKindOfCfgIsStillVillasHuman() throws IOException {
    write("a.cfg", "nodes = {};");

    assertThat(
            Invocation.start("convert --input ? --to jsonl", write("a.dat", "5.5(3)\t1\n"))
                .exits(0)
                .lines())
        .containsExactly("{\"sequence\":3,\"origin_ns\":5500000000,\"values\":[1.0]}");
  }

  @Test
  void aMissingFileIsNamed() throws IOException {
    assertThat(
            Invocation.start("convert --input ? --to csv", write("a.cfg", CONFIG)).exits(1).err())
        .contains("no .dat beside");
    assertThat(Invocation.withInput(CONFIG, "convert --from comtrade --to csv").exits(1).err())
        .contains("--input");
    assertThat(
            Invocation.start("convert --input ? --to csv", folder.resolve("b.csv")).exits(1).err())
        .contains("b.csv", "no such file");
  }

  @Test
  void aRecordingIsPlayedIntoAPeerUnderItsChannelsNames() throws IOException {
    write("a.dat", DATA);
    Path socket = folder.resolve("s");
    try (Invocation receiver =
        Invocation.start("receive --listen ? --count 2 --signals Trip:f,Ua:f", socket)
            .listening()) {
      Path config = write("a.cfg", CONFIG);

      assertThat(Invocation.start("send --connect ? --input ?", socket, config).exits(1).err())
          .contains("Trip");
      Invocation.start("send --connect ? --input ? --columns Trip,Ua", socket, config).exits(0);

      assertThat(receiver.exits(0).lines().getLast())
          .contains("\"origin_ns\":5001000000,\"values\":[1.0,-2.0]");
    }
  }

  @Test
  void theOptionThatARefusalNamesSettlesTheFile() {
    String table = ",u\n1700000000000000001,2\n";
    String option = "--time-column 1 --time-unit ns";

    assertThat(Invocation.withInput(table, "convert --from csv --to jsonl").exits(1).err())
        .contains(option);
    assertThat(
            Invocation.withInput(table, "convert --from csv --to jsonl " + option).exits(0).out())
        .contains("\"origin_ns\":1700000000000000001,");
  }

  @ParameterizedTest
  @CsvSource({"csv, 4194304", "jsonl, 25165824"})
  void aLineWithNoEndIsRefusedInASixtyFourMegabyteHeap(String format, String limit)
      throws Exception {
    Path file = write("endless." + format, "1".repeat(26 << 20));

    try (Forked send =
        Forked.start(folder, "send --connect ? --input ?", folder.resolve("s"), file)) {
      assertThat(send.exits(1).err()).contains("longer than " + limit);
    }
  }
}
