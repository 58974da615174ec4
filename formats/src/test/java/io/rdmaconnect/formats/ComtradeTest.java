package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files are strings of Latin-1, so that binary data can be joined to text. */
class ComtradeTest {
  private static final String CONFIG =
      """
      Bay 4,Relay,2013
      4,2A,2D
      1,Ua ,A,, kV,0.5,1,0,-32767,32767,1,1,P
      2,Ia,A,,NONE,2,0,,-32767,32767,1,1,S
      1,Trip,,,0
      2,Open,,,0
      50
      1
      1000,3
      02/03/2024,13:00:00.000100
      02/03/2024,13:00:00.001100
      ASCII
      1
      +1,+1
      0,0
      """;

  private static final String DATA = "1,0,10,-3,0,1\n2,1000,,4,1,0\n3,2000,-1,5,1,1\n";
  private static final long START = 1_709_380_800_000_100_000L;

  private static final List<Sample> SAMPLES =
      List.of(
          sample(0, 6, -6).addBoolean(false).addBoolean(true),
          sample(1, Double.NaN, 8).addBoolean(true).addBoolean(false),
          sample(2, 0.5, 10).addBoolean(true).addBoolean(true));

  private final List<String> warnings = new ArrayList<>();

  private static Sample sample(int n, double voltage, double current) {
    return Codecs.sample(n, START + n * 1_000_000L).addFloat(voltage).addFloat(current);
  }

  private static String data(String type) {
    if (type.equals("ASCII")) {
      return DATA;
    }
    ByteBuffer rows = ByteBuffer.allocate(100).order(ByteOrder.LITTLE_ENDIAN);
    int[][] stored = {{10, -3, 2}, {0, 4, 1}, {-1, 5, 3}};
    for (int n = 0; n < stored.length; n++) {
      rows.putInt(n + 1).putInt(1000 * n);
      for (int channel = 0; channel < 2; channel++) {
        int value = stored[n][channel];
        switch (type) {
          case "BINARY" -> rows.putShort(value == 0 ? Short.MIN_VALUE : (short) value);
          case "BINARY32" -> rows.putInt(value == 0 ? Integer.MIN_VALUE : value);
          default -> rows.putFloat(value == 0 ? -Float.MAX_VALUE : (float) value);
        }
      }
      rows.putShort((short) stored[n][2]);
    }
    return new String(rows.array(), 0, rows.position(), ISO_8859_1);
  }

  private static String combined(String type) {
    return "--- file type: CFG ---\r\n%s--- file type: HDR ---\r\nA fault, 3,4\r\n--- file type: DAT %s ---\r\n%s"
        .formatted(CONFIG.replace("ASCII", type), type, data(type));
  }

  private SampleReader open(String config, String data, String signals, String flags) {
    return Comtrade.reader(
        new ByteArrayInputStream(config.getBytes(ISO_8859_1)),
        () -> new ByteArrayInputStream(data.getBytes(ISO_8859_1)),
        Signals.parse(signals),
        Codecs.fileOptions(flags, warnings));
  }

  private List<Sample> read(String config, String data) throws IOException {
    return Codecs.readAll(open(config, data, "", ""));
  }

  private List<Long> micros(String config, String data, String flags) throws IOException {
    return Codecs.readAll(open(config, data, "", flags)).stream()
        .map(sample -> (sample.originNanos() - START) / 1000)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ASCII", "BINARY", "BINARY32", "FLOAT32"})
  void eachTypeOfDataIsScaledWithAnalogChannelsFirst(String type) throws IOException {
    SampleReader reader = open(CONFIG.replace("ASCII", type), data(type), "", "");

    assertThat(Codecs.readAll(reader)).isEqualTo(SAMPLES);
    assertThat(reader.signals()).hasToString("Ua:float:kV,Ia:float,Trip:boolean,Open:boolean");
    assertThat(warnings).singleElement().asString().contains("missing", "'Ua', in sample 2");
    assertThat(read(combined(type), "")).isEqualTo(SAMPLES);
  }

  @Test
  void aRecordingAsRecordersWriteItGivesTheSameSamples() throws IOException {
    for (String config :
        List.of(
            CONFIG.replace("\n", " \r\n") + "\u001A",
            CONFIG.replace(",", " , ").replace("ASCII", "ascii").strip(),
            CONFIG.replace("\n50\n", "\n\n"),
            CONFIG.replace("1\n1000,3", "0\n0,3"),
            CONFIG.replace("1\n1000,3", "0"),
            CONFIG.replace("13:00", "06:30").replace("+1,+1", "-5h30,x"),
            CONFIG.replace("Bay 4", "Prüffeld"))) {
      assertThat(read(config, DATA.replace("\n", "\r\n") + "\u001A")).as(config).isEqualTo(SAMPLES);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', 03/02/24, 999999",
    "1991, 03/02/2024, 999999",
    "1999, 02/03/2024, 99999",
    "2001, 02/03/2024, 99999"
  })
  void anOlderRevisionHasItsOwnDateAndMarkAndNoZone(String year, String date, String mark)
      throws IOException {
    String config =
        CONFIG
            .substring(0, CONFIG.indexOf("1\n+1"))
            .replace("2013", year)
            .replace("02/03/2024", date)
            .replaceAll(",1,1,[PS]|,,(?=,0\n)", "");
    String data = DATA.replace(",,", "," + mark + ",");

    assertThat(Codecs.readAll(open(config, data, "", "--time-zone +01:00"))).isEqualTo(SAMPLES);
    assertThat(read(config, data).getFirst().originNanos()).isEqualTo(START + 3_600_000_000_000L);
    assertThat(warnings).anyMatch(warning -> warning.contains("--time-zone"));
  }

  @Test
  void eachPartHasItsOwnRate() throws IOException {
    String config = CONFIG.replace("1\n1000,3", "2\n1000,2\n4000,3");

    assertThat(micros(config, DATA.replaceAll(",[12]000,", ",,"), ""))
        .containsExactly(0L, 1000L, 1250L);
  }

  @Test
  void timestampsThatDifferFromTheRateAreNamedAndCanBeChosen() throws IOException {
    String paused = "1,-500,1,1,0,0\n2,500,1,1,0,0\n3,90000,1,1,0,0\n";

    assertThat(micros(CONFIG, paused, "")).containsExactly(0L, 1000L, 2000L);
    assertThat(warnings).singleElement().asString().contains("--time-column timestamp");
    assertThat(micros(CONFIG, paused, "--time-column timestamp"))
        .containsExactly(0L, 1000L, 90_500L);
  }

  @Test
  void timestampsCountNanosecondsWhereTheDatesHaveThem() throws IOException {
    String config =
        CONFIG
            .replace(".000100", ".000100001")
            .replace("1\n1000,3", "0\n0,3")
            .replace("ASCII\n1", "ASCII\n2.5");

    assertThat(read(config, DATA).getLast().originNanos()).isEqualTo(START + 5001);
  }

  @Test
  void aRecordingWithNoTimesNeedsARate() throws IOException {
    String config = CONFIG.replace("1\n1000,3", "0\n0,3");
    String data = DATA.replaceAll("(?m)^(\\d),\\d+", "$1,");

    assertThatThrownBy(() -> read(config, data)).hasMessageContaining("--sample-rate");
    assertThat(micros(config, data, "--sample-rate 500")).containsExactly(0L, 2000L, 4000L);
  }

  @Test
  void aDateThatCanOnlyBeMonthFirstIsReadSoWithAWarning() throws IOException {
    List<Sample> samples = read(CONFIG.replace("02/03/", "02/23/"), DATA);

    assertThat(Instant.EPOCH.plusNanos(samples.getFirst().originNanos()))
        .isEqualTo("2024-02-23T12:00:00.000100Z");
    assertThat(warnings).anyMatch(warning -> warning.contains("month first"));
  }

  @Test
  void channelsAreChosenByColumnsOrBySignals() throws IOException {
    Sample first = Codecs.sample(0, START).addBoolean(true).addFloat(6);

    assertThat(Codecs.readAll(open(CONFIG, DATA, "", "--columns open,1"))).startsWith(first);
    assertThat(Codecs.readAll(open(CONFIG, DATA, "Open:b,Ua:f", ""))).startsWith(first);
  }

  @Test
  void theSeventeenthStatusChannelIsInTheSecondWord() throws IOException {
    String config =
        "a,b,1999\n17,0A,17D\n"
            + "1,Off,,,0\n".repeat(17)
            + CONFIG.substring(CONFIG.indexOf("50\n"));
    SampleReader reader =
        open(
            config.replace("ASCII", "BINARY"),
            "\1\0\0\0\0\0\0\0\0\u0080\1\0",
            "",
            "--columns 15-17");
    var sample = new Sample();

    assertThat(reader.read(sample)).isTrue();
    assertThat(sample.toString()).endsWith("[false, true, true]");
    assertThat(reader.signals()).hasToString("Off:boolean,Off_2:boolean,Off_3:boolean");
  }

  @Test
  void rowsPastTheCountAndLostRowsAreNamed() throws IOException {
    assertThat(read(CONFIG, "1,0,1,1,0,0\n2,,1,1,0,0\n4,,1,1,0,0\n5,,1,1,0,0\n")).hasSize(3);
    assertThat(warnings)
        .satisfiesExactly(
            lost -> assertThat(lost).contains("number 4 after 2"),
            rest -> assertThat(rest).contains("past the 3 samples"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      4,2A,2D | 5,2A,2D           | Line 2: '5,2A,2D' is not a total
      4,2A,2D | 4,3A,1D           | Line 5: '1,Trip,,,0' is not an analog channel
      4,2A,2D | 4,1A,3D           | Line 4: '2,Ia
      4,2A,2D | 70000,70000A,0D   | Line 2: It has more than 65535 channels
      kV,0.5  | kV,x              | Line 3: '1,Ua
      1000,3  | -5,3              | Line 9: '-5,3' is not a rate
      1000,3  | 1000,4            | Line 3 of the data: The data ends after 3 samples
      02/03   | 30/02             | Line 10: '30/02/2024
      ASCII   | BINARY16          | Line 12: 'BINARY16' is not ASCII
      ASCII   | FLOAT32           | Sample 3: The data ends 8 bytes into a row of 18
      +1,+1   | CET,CET           | Line 14: 'CET' is not an offset
      ,4,1,0  | ,4,1              | Line 2 of the data: It has 5 fields, and the .cfg calls for 6
      ,4,1,0  | ,4,2,0            | Line 2 of the data: Field 5 is '2'
      ,4,1,0  | ,x,1,0            | Line 2 of the data: Field 4 is 'x'
      """)
  void aFaultNamesItsPlaceAndCause(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(CONFIG.replace(right, wrong), DATA.replace(right, wrong)))
        .isInstanceOf(FormatException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void textPastTheLimitsIsRefused() {
    String channel = "1," + "x".repeat(4000) + ",0\n";

    assertThatThrownBy(() -> read("x".repeat(5000), "")).hasMessageContaining("4096 characters");
    assertThatThrownBy(() -> read("a,b\n3000,0A,3000D\n" + channel.repeat(3000), ""))
        .hasMessageContaining("8 MiB");
    assertThatThrownBy(() -> read("--- file type: HDR ---\n" + channel.repeat(3000), ""))
        .hasMessageContaining("8 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ASCII", "BINARY", "BINARY32", "FLOAT32"})
  void aDamagedRecordingGivesSamplesOrAFormatException(String type) throws IOException {
    var random = new Random(type.length());
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      String config = round % 3 == 0 ? combined(type) : CONFIG.replace("ASCII", type);
      try {
        read(
            round % 3 == 1 ? config : damage(config, random),
            round % 3 == 1 ? damage(data(type), random) : data(type));
      } catch (FormatException fault) {
        assertThat(fault.getMessage()).hasSizeBetween(20, 600).doesNotContain("\n");
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 2999);
  }

  /** Changed bytes seldom make an extreme number, so half the time a whole field is replaced. */
  private static String damage(String file, Random random) {
    if (random.nextBoolean()) {
      return new String(HostileBytesTest.damage(file.getBytes(ISO_8859_1), random), ISO_8859_1);
    }
    List<String> extremes =
        List.of("", "0", "-1", "999", "1e-999", "1e999999999", "1e19", "9".repeat(20), "nan", ",,");
    String[] fields = file.splitWithDelimiters("[,/:\n]", -1);
    fields[2 * random.nextInt(fields.length / 2 + 1)] =
        extremes.get(random.nextInt(extremes.size()));
    return String.join("", fields);
  }
}
