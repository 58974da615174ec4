package io.rdmaconnect.cli.receive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.Sample;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFileTest {
  private static final String LINE = "{\"value\":null}\n";
  private static final List<Run> RUNS = List.of(new Run("rig a", -1), new Run("", 7));

  @TempDir Path folder;

  /** A line from a run, or from Kafka if the run is null. */
  private record Line(Run run, long position, long more) {}

  @Test
  void afterACutAtAnyByteResumingGivesTheFileThatNoCutWould() throws IOException {
    var random = new Random(20_251);
    for (int trial = 0; trial < 60; trial++) {
      List<Line> lines = interleavedLines(random);
      Path file = folder.resolve("trial" + trial);
      appendMissing(file, lines);
      String whole = Files.readString(file);
      assertThat(whole.lines()).hasSize(lines.size());

      for (int crash = 0; crash < 3; crash++) {
        try (FileChannel cut = FileChannel.open(file, StandardOpenOption.WRITE)) {
          cut.truncate(random.nextInt(whole.length() + 1));
        }
        appendMissing(file, lines);
        assertThat(Files.readString(file)).as("trial %d", trial).isEqualTo(whole);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"my notes", "a,b\n1,2\n", "{\"name\":\"rig\"}", LINE + "{\"val\n" + LINE})
  void leavesAFileThatItDidNotWriteAlone(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("out"), text);

    assertThatThrownBy(() -> OutputFile.open(file, new OutputPositions(), (_, _) -> {}, _ -> {}))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("is not one that receive writes");
    assertThat(file).hasContent(text);
  }

  @Test
  void cutsTheZerosThatAPowerCutLeaves() throws IOException {
    Path file = Files.writeString(folder.resolve("out"), LINE + "\0".repeat(4096));

    try (OutputFile output = OutputFile.open(file, new OutputPositions(), (_, _) -> {}, _ -> {})) {
      assertThat(output.earlierLines()).isEqualTo(1);
    }
    assertThat(Files.readString(file)).isEqualTo(LINE);
  }

  @Test
  void positionsWithNoLineAreFoundAgainForASenderThatWasNotTold() {
    Path file = folder.resolve("out");
    Run run = RUNS.getFirst();
    appendMissing(file, List.of(new Line(run, 0, 0), new Line(run, 3, 0), new Line(run, 5, 0)));

    var positions = new OutputPositions();
    OutputFile.open(file, positions, (_, _) -> {}, _ -> {}).close();

    assertThat(List.of(0, 2, 5)).map(positions.of(run)::holesFrom).containsExactly(3L, 2L, 0L);
  }

  @Test
  void forgetsTheRunsOfAFileThatWasDeleted() throws IOException {
    Path file = folder.resolve("out");
    appendMissing(file, List.of(new Line(RUNS.getFirst(), 5, 0)));
    Files.delete(file);
    appendMissing(file, List.of(new Line(null, 0, 0)));

    var positions = new OutputPositions();
    OutputFile.open(file, positions, (_, _) -> {}, _ -> {}).close();

    assertThat(positions.of(RUNS.getFirst()).next()).isZero();
  }

  private static List<Line> interleavedLines(Random random) {
    List<Line> lines = new ArrayList<>();
    long[] positions = new long[3];
    for (int record = 0; record < 20; record++) {
      int sender = random.nextInt(3);
      positions[sender] += random.nextInt(5) == 0 ? 3 : 1;
      for (int more = random.nextInt(3); more >= 0; more--) {
        lines.add(new Line(sender < 2 ? RUNS.get(sender) : null, positions[sender], more));
      }
    }
    return lines;
  }

  private static void appendMissing(Path file, List<Line> lines) {
    var positions = new OutputPositions();
    try (OutputFile output = OutputFile.open(file, positions, (_, _) -> {}, _ -> {})) {
      for (int i = 0; i < lines.size(); i++) {
        Line line = lines.get(i);
        JsonLine json = new JsonLine().setSample(new Sample().setSequence(i).addFloat(i));
        if (line.run() == null) {
          json.setPosition("grid", 0, line.position());
        }
        OutputPosition written =
            line.run() == null ? positions.of("grid", 0) : positions.of(line.run());
        if (!written.covers(line.position(), line.more())) {
          output.append(json.setMore(line.more()), line.run(), line.position());
        }
      }
      output.commit();
    }
  }
}
