package io.rdmaconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.formats.Formats;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertTest {
  private static final String LINES =
      """
      {"sequence":0,"origin_ns":5000000007,"values":[1.5,-2.25]}
      {"sequence":1,"origin_ns":6000000008,"values":[3.5,4.0]}
      """;

  @TempDir Path folder;

  static List<String> formats() {
    return Formats.sampleFormats();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void valuesSurviveATripThroughEachFormat(String format) {
    byte[] encoded =
        Invocation.withInput(LINES, "convert --from jsonl --to ? --signals 2f", format)
            .exits(0)
            .outBytes();

    assertThat(
            Invocation.withInput(encoded, "convert --from ? --to jsonl --signals 2f", format)
                .exits(0)
                .lines())
        .satisfiesExactly(
            first -> assertThat(first).contains("\"sequence\":0", "[1.5,-2.25]"),
            second -> assertThat(second).contains("\"sequence\":1", "[3.5,4.0]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "5,7,nan,0,1.5,-2.25\n6,8,nan,1,3.5,4\n",
        "\uFEFF5,7,nan,0,1.5,-2.25\r\n\r\n6,8,nan,1,3.5,4",
        "5;7;NaN;0;1.5;-2.25\n6;8;NAN;1;3.5;4\n",
        "Run 7\nSecs,Nsecs,Offset,Sequence,a,b\n5,7,nan,0,1.5,-2.25\n6,8,nan,1,3.5,4\n"
      })
  void aFileAsPeopleSaveItGivesTheCleanResult(String csv) {
    assertThat(Invocation.withInput(csv, "convert --from CSV --to jsonl").exits(0).out())
        .isEqualTo(LINES);
  }

  @Test
  void eachSideTakesItsOwnOptions() {
    Invocation command =
        Invocation.withInput(
            "5|7|nan|0|1.5\n",
            "convert --from csv --to csv --from-option separator=| --to-option separator=;"
                + " -X format.header=false");

    assertThat(command.exits(0).out()).isEqualTo("5;000000007;nan;0;1.5\n");
  }

  @Test
  void aBadLineIsNamedAfterAllBeforeItIsWritten() {
    Invocation command =
        Invocation.withInput(LINES + "{\"values\":[oops]}\n", "convert --from jsonl --to jsonl");

    assertThat(command.exits(1).out()).isEqualTo(LINES);
    assertThat(command.err()).contains("Line 3");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void keepsUpWithALivePipe() throws Exception {
    try (Forked convert = Forked.start(folder, "convert --from jsonl --to jsonl")) {
      Writer in = convert.process().outputWriter(UTF_8);
      for (String line : LINES.lines().toList()) {
        in.append(line).append('\n').flush();
        assertThat(convert.process().inputReader(UTF_8).readLine()).isEqualTo(line);
      }
    }
  }

  @Test
  @Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void convertsAHundredMegabytesOfCsvWithASixtyFourMegabyteHeap() throws Exception {
    try (Forked convert = Forked.start(folder, "convert --from csv --to jsonl")) {
      var rows =
          CompletableFuture.supplyAsync(
              () -> writeCsv(convert.process(), 100 << 20), Thread.ofPlatform().daemon()::start);
      long lines = 0;
      String last = "";
      BufferedReader out = convert.process().inputReader(UTF_8);
      for (String line; (line = out.readLine()) != null; last = line) {
        lines++;
      }

      convert.exits(0);
      assertThat(lines).isEqualTo(rows.join());
      assertThat(last).startsWith("{\"sequence\":" + (lines - 1) + ",").endsWith(",-230.125]}");
    }
  }

  private static long writeCsv(Process process, long bytes) {
    String values = ",-230.125".repeat(10) + "\n";
    long rows = 0;
    try (Writer in = process.outputWriter(UTF_8)) {
      for (long written = 0; written < bytes; rows++) {
        String row = "1700000000,0,nan," + rows + values;
        in.write(row);
        written += row.length();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }
}
