package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavedFilesTest {
  private static final String SIGNALS = "u:float:V,tap:integer,closed:boolean";
  private static final String HEADER = "# secs,nsecs,offset,sequence,u[V],tap,closed\n";
  private static final String ROWS =
      "10,000000005,nan,1,230.5,-7,1\n11,500000000,nan,2,-0.25,3,0\n";
  private static final String CSV = HEADER + ROWS;
  private static final List<Sample> SAMPLES =
      List.of(
          Codecs.sample(1, 10_000_000_005L).addFloat(230.5).addInteger(-7).addBoolean(true),
          Codecs.sample(2, 11_500_000_000L).addFloat(-0.25).addInteger(3).addBoolean(false));

  static Stream<String> variedTables() {
    return Stream.of(
        CSV,
        ROWS,
        CSV.strip(),
        CSV.substring(2),
        CSV.replace(',', ';'),
        CSV.replace(',', ';').replace('.', ','),
        CSV.replace(',', '\t'),
        CSV.replace(',', '|'),
        CSV.replace(",", "   "),
        CSV.replace(",", " , "),
        CSV.replace("\n", ",,\n"),
        CSV.replace("\n", "\n\n  \n,,,,\n"),
        CSV.replaceAll("[^,\n]+", "\"$0\""),
        CSV.toUpperCase(Locale.ROOT),
        CSV.replace(",1\n", ",TRUE\n").replace(",-7,", ",-7.0,").replace("nan", ""),
        CSV.replace("\n", ",note\n").replace('-', '\u2212'),
        "12\" rack, \"bay 4\n\"Probe\" A\n" + CSV,
        CSV.replace("\n11", "\n\uFEFF" + HEADER + "11"),
        "\"secs\",\"nsecs\",\"offset\",\"sequence\",\"U\" [V],b,c\n" + ROWS,
        "sep=;\n" + CSV.replace(',', ';'),
        "2026 bay 4, test sequence 2\nRate,1000\n\n" + CSV.substring(2),
        "# The sequence and the offset are the rig's\n" + ROWS,
        CSV.replace("\n11", "\n# a note\n" + HEADER + "11"),
        CSV.substring(2).replace("closed\n", "closed\ns,ns,s,,V,,\n"),
        "time_s,time_ns,offset,sequence,a,b,c\n" + ROWS,
        ",Closed,Sequence,Tap,U [V],origin_ns\n0,1,1,-7,230.5,10000000005\n1,0,2,3,-0.25,11500000000\n");
  }

  @ParameterizedTest
  @MethodSource("variedTables")
  void aVariedTableGivesTheCleanFilesSamples(String file) throws IOException {
    assertThat(Codecs.read(Codecs.codec("csv", SIGNALS), file)).isEqualTo(SAMPLES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "tsv", "villas.human", "json", "jsonl"})
  void everyEncodingAndLineEndIsRead(String format) throws IOException {
    SampleCodec codec = Codecs.codec(format, SIGNALS);
    String clean = new String(Codecs.write(codec, SAMPLES), UTF_8);
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      for (String mark : List.of("", "\uFEFF")) {
        for (String end : List.of("\n", "\r\n", "\r", "\r\n\r\n")) {
          assertThat(Codecs.read(codec, (mark + clean.replace("\n", end)).getBytes(charset)))
              .isEqualTo(SAMPLES);
        }
      }
    }
  }

  @Test
  void aTitleInLatin1IsPassedOverButAKeyIsNotGarbled() throws IOException {
    byte[] titled = ("Prüfstand 3\n" + CSV).getBytes(ISO_8859_1);
    byte[] keyed = "{\"values\":[1],\"key\":\"größe\"}".getBytes(ISO_8859_1);

    assertThat(Codecs.read(Codecs.codec("csv", SIGNALS), titled)).isEqualTo(SAMPLES);
    assertThatThrownBy(() -> Codecs.read(Codecs.codec("jsonl", ""), keyed))
        .hasMessageStartingWith("Line 1: The key is not UTF-8");
  }

  @Test
  void aKeyMayHoldTheReplacementCharacterItself() throws IOException {
    assertThat(Codecs.read(Codecs.codec("jsonl", ""), "{\"values\":[1],\"key\":\"a\uFFFD\"}"))
        .hasSize(1);
  }

  @Test
  void aTailOfZerosIsNotReadAsAShorterNumber() {
    assertThatThrownBy(() -> Codecs.read(Codecs.codec("csv", ""), "1,0,nan,1,12.3\0\0"))
        .hasMessageStartingWith("Line 1: It holds a zero byte");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "jsonl", "avro"})
  void aSampleIsReadFromAPipeThatStaysOpen(String format) throws IOException {
    SampleCodec codec = Codecs.codec(format, SIGNALS);
    var pipe =
        new ByteArrayInputStream(Codecs.write(codec, SAMPLES)) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            assertThat(pos).as("the bytes read when it asks for more").isLessThan(count);
            return super.read(into, offset, length);
          }
        };
    var first = new Sample();

    assertThat(codec.reader(pipe).read(first)).isTrue();
    assertThat(first).isEqualTo(SAMPLES.getFirst());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      csv   | 1,0,nan,1,2.5/1,0,nan,2,abc        | Line 2: Value 0 is 'abc'
      csv   | 1x,0,nan,1,2.5/1,0,nan,2,3         | Line 1: The column secs is '1x'
      csv   | 1,0,nan,1,2.5,3//1,0,nan,2,2.5     | Line 3: It has 1 values, and the rows before it have 2
      csv   | secs,nsecs,a,b/1,0,2.5,            | Line 2: Value 1 is empty
      csv   | secs,nsecs,a/1,0,2,5               | Line 2: It has 4 cells, and the header has 3
      csv   | 1,0,nan,1,"1,234"                  | Line 1: In '1,234' the mark may be decimal
      csv   | 1;0;nan;1;2,5;1.234                | Line 1: With '1.234' the file has both
      csv   | 1.77E+09,0,nan,1,2                 | Line 1: The column secs is '1.77E+09', which may have been
      csv   | 1,0,nan,1,"2.5                     | Line 1: Value 0 is '"2.5'
      csv   | 1,0,nan,1,1e999                    | Line 1: Value 0 is '1e999'
      csv   | 1,0,nan,1,2/Total                  | Line 2: It has 1 cells
      csv   | a,b,c,d,e/1,2,3,4,5                | Line 2: The header above it
      csv   | {"values":[1]}                     | Line 1: '{"values":[1]}' is no sample
      jsonl | {"values":[1]}//{"values":[1       | Line 3: It is not valid JSON
      jsonl | {"values":[null]}                  | Line 1: Value 0 is 'null'
      jsonl | {"values":[1e999]}                 | Line 1: Value 0 is '1e999'
      jsonl | {"sequence":1.5,"values":[]}       | Line 1: sequence is '1.5'
      jsonl | {"data":[1]}                       | Line 1: It has no values
      json  | {"data":[1]}/{"data":[{"real":1}]} | Line 2: Value 0 is an object
      """)
  void aDoubtfulFileNamesLineAndCause(String format, String file, String message) {
    assertThatThrownBy(() -> Codecs.read(Codecs.codec(format, ""), file.replace("/", "\r\n")))
        .isInstanceOf(FormatException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void aHeaderThatHalfMatchesTheSignalsIsRefused() {
    assertThatThrownBy(
            () -> Codecs.read(Codecs.codec("csv", SIGNALS), "sequence,tap,volts,closed\n1,2,3,1"))
        .hasMessageStartingWith("Line 1: 'tap' is value 0 here and value 1 in signals");
  }

  @Test
  void tooFewUnnamedSignalsDropNoColumn() {
    assertThatThrownBy(() -> Codecs.read(Codecs.codec("csv", "f"), "seq,signal0,signal1\n1,2,3"))
        .hasMessageContaining("has 2 values, but signals lists 1");
  }

  @Test
  void aQuotedIntegerKeepsAllItsDigits() throws IOException {
    assertThat(Codecs.read(Codecs.codec("jsonl", ""), "{\"values\":[\"9007199254740993\",\"-0\"]}"))
        .containsExactly(Codecs.sample(0, 0).addInteger(9007199254740993L).addFloat(-0.0));
  }

  @Test
  void aMessageHasNoTitles() {
    assertThatThrownBy(
            () -> Codecs.decode(Codecs.codec("csv", SIGNALS), ("noise\n" + ROWS).getBytes(UTF_8)))
        .hasMessageContaining("Line 1");
  }

  @Test
  void everyPartOfAHumanStampButTheSecondsIsOptional() throws IOException {
    assertThat(
            Codecs.read(
                Codecs.codec("villas.human", ""), "5 1\n6.25+1.5e-03(9)F\t2\n7.000000001-0.5\t3"))
        .containsExactly(
            Codecs.sample(0, 5_000_000_000L).addFloat(1),
            Codecs.sample(9, 6_250_000_000L).addFloat(2),
            Codecs.sample(10, 7_000_000_001L).addFloat(3));
  }

  @Test
  void jsonFieldsMayHaveAnyOrderAndCase() throws IOException {
    String line =
        "{\"Values\":[230.5,-7.0,1],\"note\":{\"a\":[]},\"ORIGIN_NS\":\"10000000005\",\"Sequence\":1}";
    String kafka = "{\"payload\":{\"closed\":true,\"sequence\":1,\"tap\":-7,\"U\":230.5}}";

    assertThat(Codecs.read(Codecs.codec("jsonl", SIGNALS), line))
        .containsExactly(SAMPLES.getFirst());
    assertThat(Codecs.read(Codecs.codec("json.kafka", SIGNALS), kafka))
        .containsExactly(new Sample().copyFrom(SAMPLES.getFirst()).setOriginNanos(0));
  }
}
