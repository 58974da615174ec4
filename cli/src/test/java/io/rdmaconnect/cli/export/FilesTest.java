package io.rdmaconnect.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.rdmaconnect.cli.recording.Window;
import io.rdmaconnect.formats.Comtrade;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of file holds. Parquet has a test of its own. */
class FilesTest {
  private static final long ZERO = 1_700_000_000_000_000_000L;
  private static final Streams.Stream RIG =
      new Streams.Stream("rig", Signals.parse("u:float:V,closed:boolean"), "test");

  @TempDir Path folder;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final List<String> said = new ArrayList<>();

  private static Streams streams(Streams.Stream... streams) {
    return new Streams(List.of(streams), new Window(ZERO, Long.MIN_VALUE, Long.MAX_VALUE));
  }

  private static Sample sample(long sequence, double u) {
    return new Sample()
        .setSequence(sequence)
        .setOriginNanos(sequence)
        .addFloat(u)
        .addBoolean(sequence % 2 == 1);
  }

  @Test
  void streamsShareARowOnlyAtEqualTimesAndNoHeadingIsAFormula() throws IOException {
    var other = new Streams.Stream("=cmd", Signals.parse("a\\,b:integer,z:complex:A"), "");
    var csv = new CsvTable(streams(other, RIG), ',', out);

    csv.write(0, ZERO, new Sample().setSequence(9).addInteger(Long.MAX_VALUE).addComplex(1, -2));
    csv.write(1, ZERO, sample(0, 0.1));
    csv.write(1, ZERO + 1, sample(1, Double.NaN));
    csv.finish();

    assertThat(out.toString(UTF_8).lines())
        .containsExactly(
            "time,origin_ns,'=cmd.sequence,\"'=cmd.a,b\",'=cmd.z.real[A],'=cmd.z.imag[A],rig.sequence,rig.u[V],rig.closed",
            "0.000000000,0,9,9223372036854775807,1.0,-2.0,0,0.1,0",
            "0.000000001,1,,,,,1,NaN,1");
  }

  @ParameterizedTest
  @CsvSource({"2, 1, '1000,3'", "3, 0, '0,3'"})
  void comtradeHasARateOnlyIfNoSampleIsMissing(long lastMillis, String rates, String rate)
      throws IOException {
    Path config = folder.resolve("x.cfg");
    try (var files = new PendingFiles(config)) {
      var comtrade = new ComtradeWriter(RIG, config, files, said::add);
      comtrade.write(0, ZERO, sample(0, -1.5));
      comtrade.write(0, ZERO + 1_000_000, sample(1, Double.NaN));
      comtrade.write(0, ZERO + lastMillis * 1_000_000, sample(2, 230));
      comtrade.finish();
      assertThat(config).doesNotExist();
      files.commit();
    }

    String start = "14/11/2023,22:13:20.000000";
    assertThat(Files.readString(config).split("\r\n", -1))
        .containsExactly(
            "test,rig,2013",
            "2,1A,1D",
            "1,u,,,V,1,0,0,-1.5,230,1,1,P",
            "1,closed,,,0",
            "0",
            rates,
            rate,
            start,
            start,
            "FLOAT32",
            "0.001",
            "0,0",
            "F,3",
            "");
    ByteBuffer data =
        ByteBuffer.wrap(Files.readAllBytes(folder.resolve("x.dat"))).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(
            Stream.generate(
                    () ->
                        tuple(data.getInt(), data.getInt(), data.getFloat(), (int) data.getShort()))
                .limit(3))
        .containsExactly(
            tuple(1, 0, -1.5f, 0),
            tuple(2, 1_000_000, -Float.MAX_VALUE, 1),
            tuple(3, (int) lastMillis * 1_000_000, 230f, 0));
    assertThat(data.hasRemaining()).isFalse();
    assertThat(said).singleElement().asString().contains("1 values of 'rig'");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("x.cfg", "x.dat");
  }

  @Test
  void aTableReadsBackWhateverItsSignalsAreNamed() throws IOException {
    Signals signals = Signals.parse("offset:float:V,=1+1:boolean");
    var csv = new CsvTable(streams(new Streams.Stream("rig", signals, "")), ',', out);
    csv.write(0, ZERO, sample(7, 0.1));
    csv.write(0, ZERO + 1, sample(8, Double.NaN));
    csv.finish();

    SampleReader reader = readTable(signals, Map.of());

    assertThat(all(reader)).containsExactly(sample(7, 0.1), sample(8, Double.NaN));
    assertThat(reader.signals()).hasToString("offset:float:V,=1+1:float");
  }

  @Test
  void aTableOfSeveralStreamsReadsBackOneAtATime() throws IOException {
    var csv = new CsvTable(streams(new Streams.Stream("a", RIG.signals(), ""), RIG), ',', out);
    csv.write(0, ZERO, sample(0, 1));
    csv.write(1, ZERO + 1, sample(1, 2));
    csv.write(0, ZERO + 2, sample(2, 3));
    csv.write(1, ZERO + 2, sample(2, 4));
    csv.finish();

    assertThatThrownBy(() -> all(readTable(Signals.UNDECLARED, Map.of())))
        .hasMessageContainingAll("2 streams", "--columns 'a.*'");
    assertThat(all(readTable(RIG.signals(), Map.of(FileOptions.COLUMNS, "a.*"))))
        .containsExactly(sample(0, 1), sample(2, 3));
    assertThat(all(readTable(RIG.signals(), Map.of(FileOptions.COLUMNS, "rig.*"))))
        .containsExactly(sample(1, 2), sample(2, 4));
  }

  @ParameterizedTest
  @CsvSource({"x.cfg, 2000000", "x.cff, 2000000", "x.cfg, 7000001", "x.cff, 60000000000"})
  void comtradeReadsBack(String name, long lastNanos) throws IOException {
    Path path = folder.resolve(name);
    List<Sample> samples =
        List.of(
            sample(0, -0.0).setOriginNanos(ZERO),
            sample(1, Double.NaN).setOriginNanos(ZERO + 1_000_000),
            sample(2, 230.5).setOriginNanos(ZERO + lastNanos));
    try (var files = new PendingFiles(path)) {
      var comtrade = new ComtradeWriter(RIG, path, files, said::add);
      for (Sample sample : samples) {
        comtrade.write(0, sample.originNanos(), sample);
      }
      comtrade.finish();
      files.commit();
    }

    SampleReader reader =
        Comtrade.reader(
            new ByteArrayInputStream(Files.readAllBytes(path)),
            () -> new ByteArrayInputStream(Files.readAllBytes(folder.resolve("x.dat"))),
            Signals.UNDECLARED,
            FileOptions.NONE);

    assertThat(all(reader)).isEqualTo(samples);
    assertThat(reader.signals()).isEqualTo(RIG.signals());
  }

  private SampleReader readTable(Signals signals, Map<String, String> flags) {
    return FormatSettings.of("csv", signals.toString())
        .withFileOptions(FileOptions.parse(flags, said::add))
        .newCodec()
        .reader(new ByteArrayInputStream(out.toByteArray()));
  }

  private static List<Sample> all(SampleReader reader) throws IOException {
    List<Sample> samples = new ArrayList<>();
    for (var sample = new Sample(); reader.read(sample); sample = new Sample()) {
      samples.add(sample);
    }
    return samples;
  }

  @Test
  void anExportThatFailsLeavesTheOldFileAndNoOther() throws IOException {
    Path file = Files.writeString(folder.resolve("x.csv"), "old");

    try (var files = new PendingFiles(file)) {
      files.create(file).write(new byte[100_000]);
    }

    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("x.csv");
  }

  @Test
  void aStreamsNameNeverBecomesAPath() throws IOException {
    List<Path> paths = new ArrayList<>();
    Streams streams =
        streams(
            new Streams.Stream("../a", RIG.signals(), ""),
            new Streams.Stream("..\\A", RIG.signals(), ""));

    FilePerStream.of(
        streams,
        Path.of("out/x.jsonl"),
        (_, path) -> {
          paths.add(path);
          return new FormatFile(FormatSettings.of("jsonl", ""), out);
        });

    assertThat(paths).containsExactly(Path.of("out/x.___a.jsonl"), Path.of("out/x.___A_2.jsonl"));
  }

  @Test
  void anEnvelopeKeepsAPeakOfOneSampleInAMillion() {
    var envelope = new Envelope(Column.of(RIG.signals()));

    for (int n = 0; n < 1_000_000; n++) {
      envelope.add(ZERO + n * 100_000L, sample(n, n == 654_321 ? 900 : n % 7));
    }

    assertThat(envelope.slices(0))
        .hasSizeBetween(Envelope.SLICES / 2, Envelope.SLICES)
        .noneMatch(Envelope.Slice::followsGap)
        .filteredOn(slice -> slice.high() == 900)
        .singleElement()
        .satisfies(
            slice ->
                assertThat(ZERO + 65_432_100_000L).isBetween(slice.firstTime(), slice.lastTime()));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-320, 1e308, Double.NaN})
  void aPlotIsXmlWithAPanelForEachUnitWhateverTheNamesAndValues(double value) throws Exception {
    var plot =
        new SvgPlot(
            streams(
                new Streams.Stream("<a>\u0001", Signals.parse("<u>&:float:V,closed:boolean"), "")),
            out,
            said::add);

    plot.write(0, ZERO, sample(0, value));
    plot.write(0, ZERO + 1000, sample(1, -value));
    plot.finish();

    var svg =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(out.toByteArray()));
    assertThat(svg.getDocumentElement().getTextContent().lines())
        .contains("<a>?", "<u>&", "V", "on/off");
    assertThat(out.toString(UTF_8)).doesNotContain("NaN", "Infinity");
  }
}
