package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables from other tools. In a file, ~ ends a line. A sample is written as time=values. */
class MeasurementFilesTest {
  private static final String CLEAN = "time,u[V],i[A]\n-0.001,230.5,1.25\n0.0005,-2.5,4\n";

  private final List<String> warnings = new ArrayList<>();

  private SampleReader open(String format, String signals, String flags, byte[] file) {
    return Codecs.settings(format, signals)
        .withFileOptions(Codecs.fileOptions(flags, warnings))
        .newCodec()
        .reader(new ByteArrayInputStream(file));
  }

  private SampleReader open(String flags, String file) {
    return open("csv", "", flags, bytes(file));
  }

  private static byte[] bytes(String file) {
    return file.replace('~', '\n').getBytes(UTF_8);
  }

  private static String read(SampleReader reader) throws IOException {
    return Codecs.readAll(reader).stream()
        .map(
            sample ->
                (sample.hasOrigin() ? Long.toString(sample.originNanos()) : "")
                    + IntStream.range(0, sample.size())
                        .mapToObj(i -> Double.toString(sample.getFloat(i)).replaceAll("\\.0$", ""))
                        .collect(Collectors.joining(",", "=", "")))
        .collect(Collectors.joining(" "));
  }

  static Stream<String> variedTables() {
    return Stream.of(
        CLEAN,
        "# " + CLEAN,
        CLEAN.replace(",", "     "),
        CLEAN.replace(",", " ").replace("[", " ["),
        CLEAN.replace(",", " ,   "),
        CLEAN.replace(',', ';').replace('.', ','),
        CLEAN.replace(',', '\t').replace('.', ','),
        CLEAN.replace("\n", ",\r\n\r\n,,,\r\n"),
        CLEAN.replaceAll("[^,\n]+", "\"$0\""),
        CLEAN.replace("[", " (").replace(']', ')'),
        CLEAN.replace("\n0.0", "\ntime,u[V],i[A]\n# a note\n0.0"),
        "Model,X1\nGain,0.5,0.5\nTime,12:00:00\n01/03/2024,Bay 4\nTime,Local\nRate,1\n\n" + CLEAN,
        ",Grid,Grid\n" + CLEAN,
        "Horizontal Units,sec\nPoints,2\n" + CLEAN,
        "Mode,Sequence\n# a note\nGain,0.5,0.5\nUnits,V,seconds\nScale,1,1\n" + CLEAN,
        "time,u,i\n-,V,A" + CLEAN.substring(CLEAN.indexOf('\n')),
        "Time,u,i\n(ms),(V),(A)\n-1,230.5,1.25\n0.5,-2.5,4\n",
        "Time,u,i\nseconds,V,A\n-1e-3,230.5,1.25\n5E-4,-2.5,4\n",
        "x-axis,u,i\nsecond,V,A\n-1.0E-03,+230.5,1.25\n+500.0E-06,-2.5,4\n",
        "u[V],i[A],Time (us)\n230.5,1.25,-1000\n-2.5,4,500\n",
        ",t,u[V],i[A]\n0,-0.001,230.5,1.25\n1,0.0005,-2.5,4\n",
        "sequence,time_ns,u[V],i[A]\n0,-1000000,230.5,1.25\n1,500000,-2.5,4\n",
        "X,u,i,Start,Increment,\nSequence,V,A,-1e-03,1.5e-03\n0,230.5,1.25,\n1,-2.5,4,\n",
        "u,i,Start,Increment\nV,A,-1e-03,1.5e-03\n230.5,1.25\n-2.5,4\n",
        "Notes,time,u[V],i[A]\nstart,-0.001,230.5,1.25\nall well,0.0005,-2.5,4\n",
        "time,origin_ns,sequence,u[V],i[A]\n0,-1000000,0,230.5,1.25\n0.0015,500000,1,-2.5,4\n");
  }

  @ParameterizedTest
  @MethodSource("variedTables")
  void aVariedTableGivesTheCleanFilesSamplesAndNames(String file) throws IOException {
    SampleReader reader = open("", file);

    assertThat(read(reader)).isEqualTo("-1000000=230.5,1.25 500000=-2.5,4");
    assertThat(reader.signals()).hasToString("u:float:V,i:float:A");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      time,u~1700000000.123456789,1               | 1700000000123456789=1
      time,u~1.1495535e-006,1                     | 1150=1
      Time/min,u~1.5,1                            | 90000000000=1
      time in µs,u~1.5,1                          | 1500=1
      timeMs,u~1700000000001,1                    | 1700000000001000000=1
      seconds,u~0.25,1                            | 250000000=1
      time,nsecs,u~5,7,1                          | 5000000007=1
      time,T,offset~0.5,21,3                      | 500000000=21,3
      time,1,2~0.5,21,3                           | 500000000=21,3
      time,u~01:02:03.5,1                         | 3723500000000=1
      timestamp,u~2024-03-01T12:00:00.000000001Z,1 | 1709294400000000001=1
      when,u~2024-03-01 13:00:00+0100,1           | 1709294400000000000=1
      Time (UTC),u~2024/03/01 12:00,1             | 1709294400000000000=1
      2024-03-01T17:30:00+05:30,1~2024-03-01 12:00:01 UTC,2 | 1709294400000000000=1 1709294401000000000=2
      Date;Time;u~2024-03-01;12:00:00,5Z;1,5      | 1709294400500000000=1.5
      time,u                                      | ""
      nan,nan,nan,nan,0.5                         | =0.5
      sequence,u,t~0,1,2                          | =1,2
      secs,nsecs,offset,sequence,time~5,7,nan,0,1 | 5000000007=1
      origin_ns,sequence,time~7,0,1               | 7=1
      5,000000007,12.5,3,1                        | 5000000007=1
      5,7,1e9,3,1~5,9,1e9,8,2                     | 5000000007=1 5000000009=2
      5,0,0.001,3,1~# a note~6,0,0.002,4,2        | 5000000000=1 6000000000=2
      Date,Time~01/03/2024,12:00~5,7,nan,0,1      | 5000000007=1
      "# time,frac,lag,n,u~5,000000007,0,0,1"     | 5000000007=1
      """,
      quoteCharacter = '"')
  void aTimeThatTheFileShowsIsReadToTheNanosecond(String file, String samples) throws IOException {
    assertThat(read(open("", file))).isEqualTo(samples);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      0,20,21,19,5~1,20,22,18,6           | --time-column 1     | --time-column 1     | 0=20,21,19,5 1000000000=20,22,18,6
      1,20,21,19,5~3,20,22,25,6           | --time-column villas | --time-column villas | 1000000020=5 3000000020=6
      0,5;1,5~1,5;2,5                     | --time-column 1     | --time-column 1     | 500000000=1.5 1500000000=2.5
      ,u~1700000000000000001,2            | --time-column 1 --time-unit ns | --time-column 1 --time-unit ns | 1700000000000000001=2
      timestamp,u~1700000000001,2         | --time-unit ms      | --time-unit ms      | 1700000000001000000=2
      time[ticks],u~3,2                   | --time-unit         | --time-unit us      | 3000=2
      T,p~21.5,2~22,3~23,4                | --sample-rate       | --sample-rate 3     | 0=21.5,2 333333333=22,3 666666667=23,4
      u,v~1,2                             | --time-column       | --time-column none  | =1,2
      time,sim_time,u~1.5,2.5,3           | --time-column 1     | --time-column sim_time | 2500000000=1.5,3
      time,u~2024-07-01 12:00:00,2        | --time-zone         | --time-zone Europe/Berlin | 1719828000000000000=2
      time,u~2024-03-01 07:00:00 EST,2    | --time-zone         | --time-zone -05:00  | 1709294400000000000=2
      time,u~01/03/2024 12:00:00.5,2      | --time-format       | --time-format dd/MM/yyyy HH:mm:ss --time-zone UTC | 1709294400500000000=2
      bus,time,u,v~b1,0.5,2,3~b1,1.5,4,5  | --columns           | --columns v,u       | 500000000=3,2 1500000000=5,4
      Size,9,,0.5,2,~Unit,V,,1.5,3,~,,,2.5,4, | --time-column 4 --columns 5 | --time-column 4 --columns 5 | 500000000=2 1500000000=3 2500000000=4
      Rate,4~X,u,v,Comment~,1,2~,3,4      | HZ --columns 2-3    | --sample-rate 4 --columns 2-3 | 0=1,2 250000000=3,4
      time,u,v~0.5,,3                     | --missing ''        | --missing           | 500000000=NaN,3
      time,u~0.5,n/a                      | --missing 'n/a'     | --missing n/a       | 500000000=NaN
      Unit,V,sec~X0,0,0~End~X_Value,u,s,Comment~0.5,2,3 | --time-column 1 | --time-column 1 | 500000000=2,3
      X Units,seconds~x,u,v~0.5,2,3       | --time-column 1     | --time-column 1     | 500000000=2,3
      4,channels~~time,u~0.5,2            | --skip-lines        | --skip-lines 2      | 500000000=2
      """)
  void aDoubtfulFileIsRefusedWithAnOptionThatSettlesIt(
      String file, String named, String flags, String samples) throws IOException {
    assertThatThrownBy(() -> read(open("", file)))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining(named);

    assertThat(read(open(flags, file))).isEqualTo(samples);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ""              | time,u~n/a,1~0.5,2            | Line 2: The time is 'n/a'
      ""              | time,u~0.5 s,1 V~1.5 s,2 V    | Line 2: The time is '0.5 s'
      ""              | time,u~noon,high~dusk,low     | Line 3: 'dusk,low' is no sample
      ""              | time,u~,1~0.5,2               | Line 2: The time is empty
      ""              | time,u~#DIV/0!,1~0.5,2        | Line 2: The time is '#DIV/0!'
      ""              | time,u~0.5,1~Total,1          | Line 3: The time is 'Total'
      --time-column 1 | ca. 0,1~0.5,2                 | Line 1: The time is 'ca. 0'
      ""              | time,u,v~0.5,1                | Line 2: It has 2 cells, and a sample needs at least 3
      ""              | time,u~0,5,1,5                | Line 2: It has 4 cells, and the header has 2
      ""              | time,u~1.70929E+09,1          | Line 2: The time is '1.70929E+09', which a spreadsheet
      ""              | time;u~1.000;1,5              | Line 2: With '1,5' the file has both
      ""              | time,u~2024-03-01T12:00Z,1~5,2 | Line 3: The time is '5', and the column has both
      ""              | 5.000000007(3) 1.5            | Line 1: It starts with a time and a sequence
      --sample-rate 5 | time,u~0.5,1                  | Line 2: The file has times of its own
      --columns w     | time,u~0.5,1                  | Line 2: --columns has 'w', and the file has no such column
      --time-zone Europe/Berlin | time,u~2024-10-27 02:30,1 | Line 2: Clocks in Europe/Berlin change
      --time-zone -05:00 | time,u~2024-03-01 1:00 EST,1~2024-04-01 1:00 EDT,1 | Line 3: The zone changes
      --time-format dd.MM.yyyy --time-zone UTC | time,u~31.02.2024,1 | Line 2: The time is '31.02.2024'
      --time-format hh:mm | time,u~01:30,1            | Line 2: The time is '01:30'
      """)
  void noRowIsLostOrMisreadInSilence(String flags, String file, String message) {
    assertThatThrownBy(() -> read(open(flags, file))).hasMessageStartingWith(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      time,u~1000,1~1020,2~1040,3   | --time-unit
      time,u~0.5,1~0.25,2~0.125,3   | steps back at '0.25'
      time,u~1e-10,1~2e-10,2        | less than 1 ns apart
      time,u,comment~0.5,1,all well | is taken as text
      X Units,seconds~x,u~0.5,1.5   | If line 2 is the header, give --skip-lines 1
      """)
  void whatIsAssumedIsSaidOnce(String file, String warning) throws IOException {
    read(open("", file));

    assertThat(warnings).singleElement().asString().contains(warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      csv                      | time:f,u:f | sequence,time,u~0,0.5,2 | =0.5,2
      csv                      | 2f         | sequence,time,u~0,0.5,2 | =0.5,2
      csv                      | v:f,u:f    | time,u,w,v~0.5,1,x,3    | 500000000=3,1
      csv                      | u:f        | bus,seq,u~a,0,1~bus,seq,u~7,1,2 | =1 =2
      csv                      | u:f        | bus,seq,u~a,0,1~secs,seq,u~7,1,2 | =1 7000000000=2
      csv                      | ''         | u,seq~voltage,counter~1.5,0 | =1.5
      csv skip_first_line=true | ''         | a,b,c,d,e~1,2,3,4,5     | 1000000002=5
      villas.human             | ''         | 0.5 1 2 3~1.5 2 3 4     | 500000000=1,2,3 1500000000=2,3,4
      villas.human             | ''         | time[ms] u~0.5 1        | 500000=1
      """)
  void signalsAndFormatKeysStillSayWhatAColumnIs(
      String format, String signals, String file, String samples) throws IOException {
    assertThat(read(open(format, signals, "", bytes(file)))).isEqualTo(samples);
  }

  @Test
  void csvIsNotTakenForVillasHuman() {
    SampleCodec human = Codecs.codec("villas.human", "");
    byte[] csv = bytes("1800000000,000000009,nan,4,1.5~");

    assertThatThrownBy(() -> Codecs.read(human, csv)).hasMessageContaining("format csv");
    assertThatThrownBy(() -> Codecs.read(human, "5\t7\t0.1\t4\t1\n5\t9\t0.1\t5\t2"))
        .hasMessageContaining("format csv");
    assertThatThrownBy(() -> Codecs.decode(human, csv)).hasMessageContaining("format csv");
  }

  @Test
  void aMessageHasItsFormatsColumnsWhateverItsNumbers() {
    assertThat(Codecs.decode(Codecs.codec("csv", ""), bytes("0,20,21,19,5")))
        .containsExactly(Codecs.sample(19, 20).addFloat(5));
  }

  @Test
  void namesThatNoListCouldHaveAreMadeUsable() throws IOException {
    SampleReader reader = open("", "time,U (V),U (kV),,values,V(out),a\033[2Jb~0.5,1,2,3,4,5,6");
    read(reader);

    assertThat(reader.signals().list())
        .map(Signal::name)
        .containsExactly("U", "U_2", "signal2", "values_2", "V(out)", "a?[2Jb");
    assertThat(warnings).hasSize(1);
  }

  @Test
  void aNameInAnotherEncodingIsNotGarbledInSilence() throws IOException {
    byte[] file = "time,Öl[°C]\n0.5,1\n".getBytes(ISO_8859_1);
    SampleReader unsaid = open("csv", "", "", file);
    SampleReader said = open("csv", "", "--encoding windows-1252", file);
    read(unsaid);
    read(said);

    assertThat(said.signals()).hasToString("Öl:float:°C").isNotEqualTo(unsaid.signals());
    assertThat(warnings).singleElement().asString().contains("--encoding");
  }

  @Test
  void aWrittenNameIsNoFormulaAndHasNoControlCharacter() throws IOException {
    SampleCodec codec = Codecs.codec("csv", "=1+1:f,'@a:f,b\033c:f");
    byte[] file = Codecs.write(codec, List.of(new Sample().addFloat(1).addFloat(2).addFloat(3)));
    SampleReader reader = open("csv", "", "", file);
    read(reader);

    assertThat(new String(file, UTF_8)).contains(",'=1+1,''@a,b?c\n");
    assertThat(reader.signals()).hasToString("=1+1:float,'@a:float,b?c:float");
  }

  @Test
  void titlesHaveALimitAndCommentsHaveNone() throws IOException {
    String titled = "A title\n".repeat(101) + CLEAN;
    String clean = read(open("", CLEAN));

    assertThatThrownBy(() -> read(open("", titled))).hasMessageContaining("--skip-lines");
    assertThat(read(open("--skip-lines 101", titled))).isEqualTo(clean);
    assertThat(read(open("", ("#" + "x".repeat(20_000) + "\n").repeat(300) + CLEAN)))
        .isEqualTo(clean);
  }

  @Test
  void aDamagedTableGivesSamplesOrAFormatException() throws IOException {
    var random = new Random(16);
    List<String> flags =
        List.of("", "--time-column 1", "--sample-rate 3 --columns 2", "--time-column villas");
    int refused = 0;
    for (String file : variedTables().toList()) {
      for (int round = 0; round < 200; round++) {
        byte[] damaged = HostileBytesTest.damage(bytes(file), random);
        try {
          Codecs.readAll(open("csv", "", flags.get(round % flags.size()), damaged));
        } catch (FormatException fault) {
          assertThat(fault.getMessage()).hasSizeBetween(20, 600).doesNotContain("\n");
          refused++;
        }
      }
    }
    assertThat(refused).isPositive();
  }
}
