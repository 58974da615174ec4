package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rigs that describe themselves, from the link to a file. */
@On(Link.SHM)
class RecorderIT extends LabTest {
  private final String address = link.freeAddress();

  private ConnectorConfig recorder() {
    return ringSource(name, address)
        .with("signals", "peer")
        .with("topic", name + ".${stream}")
        .with("runs.topic", runsTopic());
  }

  @ParameterizedTest
  @CsvSource({"json, 1", "avro, 7"})
  void threeRigsLandAsNamedTypedFieldsAndComeBackExactly(String converter, int samplesPerRecord)
      throws Exception {
    recordThreeRigs(converter, samplesPerRecord, "rows");
  }

  @Soak
  @ParameterizedTest
  @CsvSource({"json with a schema, 7, rows", "avro, 1, rows", "avro, 7, columns"})
  void soTheyDoInTheOtherShapes(String converter, int samplesPerRecord, String layout)
      throws Exception {
    recordThreeRigs(converter, samplesPerRecord, layout);
  }

  private void recordThreeRigs(String converter, int samplesPerRecord, String layout)
      throws Exception {
    ConnectorConfig source =
        recorder().with("samples.per.record", samplesPerRecord).with("samples.layout", layout);
    List<String> registry =
        converter.equals("avro") ? List.of("--registry", own(new Registry(lab)).url()) : List.of();
    create(
        registry.isEmpty()
            ? source
                .with("value.converter", "org.apache.kafka.connect.json.JsonConverter")
                .with("value.converter.schemas.enable", !converter.equals("json"))
            : source
                .with("value.converter", "io.rdmaconnect.connector.avro.RegistryAvroConverter")
                .with("value.converter.schema.registry.url", registry.getLast()));
    Path meter =
        writeFile(
            "meter.csv",
            "origin_ns,sequence,power[kW],cos phi\n0,0,0.1,1e-300\n5000000,1,nan,-1\n");

    Stream.of(
            rig(
                "grid",
                "--signals",
                "va:float:V,vb:float:V",
                "--count",
                2000,
                "--rate",
                10_000,
                "--tag",
                "cell=4"),
            rig(
                "feeder",
                "--signals",
                "tap:integer,closed:boolean,z:complex:Ohm",
                "--format",
                "protobuf",
                "--count",
                200,
                "--rate",
                1000),
            rig("meter", "--input", meter, "--rate", 200))
        .toList()
        .forEach(Program::awaitSuccess);

    assertThat(
            jsonLines(
                start(reading("runs", "--json", "--verify", registry)).awaitSuccess().outputFile()))
        .extracting(
            run ->
                Stream.of("stream", "state", "samples", "found_samples", "rate_hz", "tags")
                    .map(field -> run.get(field).toString())
                    .collect(Collectors.joining(" ")))
        .containsExactlyInAnyOrder(
            "\"grid\" \"complete\" 2000 2000 10000.0 {\"cell\":\"4\"}",
            "\"feeder\" \"complete\" 200 200 1000.0 {}",
            "\"meter\" \"complete\" 2 2 200.0 {}");
    if (converter.equals("json")) {
      JsonNode first = topics().read(name + ".feeder", 1).getFirst().json();
      assertThat(first.path("tap").isIntegralNumber() && first.path("closed").isBoolean())
          .as(first.toString())
          .isTrue();
    }
    Path all = file("all.parquet");
    assertThat(
            start(reading("export", "--run", "test", "--output", all, registry))
                .awaitSuccess()
                .errors())
        .contains("Wrote 2202 samples", "aligned by time of arrival");
    assertThat(DuckDb.query("select column_name, column_type from (describe '" + all + "')"))
        .contains(
            "time DOUBLE",
            "origin_ns BIGINT",
            "feeder.tap BIGINT",
            "feeder.closed BOOLEAN",
            "feeder.z.imag DOUBLE",
            "grid.va DOUBLE");
    assertThat(
            DuckDb.query(
                "select \"meter.power\", \"meter.cos phi\" from '"
                    + all
                    + "' where \"meter.sequence\" is not null"))
        .containsExactly("0.1 1.0E-300", "NaN -1.0");
    assertThat(
            DuckDb.query(
                    "select decode(value) from parquet_kv_metadata('"
                        + all
                        + "') where key = 'units'")
                .getFirst())
        .contains("\"grid.va\":\"V\"", "\"feeder.z.real\":\"Ohm\"", "\"meter.power\":\"kW\"");
  }

  private Program rig(String stream, Object... options) {
    return send(address, "--run", "test", "--stream", stream, List.of(options));
  }

  @Test
  void aListOfSignalsIsMatchedByNameAndAnyOtherPeerIsRefused() {
    create(ringSource(topics().create(name), address).with("signals", "a:float,n:integer"));
    Path sample = writeFile("in.jsonl", "{\"values\":[7,0.5]}\n");

    send(address, "--signals", "n:integer,a:float", "--input", sample).awaitSuccess();
    Program otherType = send(address, "--signals", "a:float,n:boolean", "--count", 1);

    assertThat(topics().read(name, 1).getFirst().json().toString()).endsWith("\"a\":0.5,\"n\":7}");
    assertThat(otherType.awaitExit()).isOne();
    assertThat(otherType.errors()).contains("'n' is of the type boolean", "signals=peer");
  }

  @Test
  void theWidestDescriptionCrosses() {
    String signals =
        IntStream.range(0, 65_535).mapToObj(n -> "s" + n + "[V]").collect(Collectors.joining(","));
    Path wide =
        writeFile(
            "wide.csv", "origin_ns,sequence," + signals + "\n0,0" + ",1".repeat(65_535) + "\n");
    create(recorder().with("producer.override.max.request.size", 8 << 20));

    send(address, "--stream", "wide", "--input", wide).awaitSuccess();

    assertThat(topics().read(name + ".wide", 1).getFirst().json().path("s65534").asDouble())
        .isOne();
  }

  @Test
  void receiveNeedsNoListOfSignalsFromASink() {
    create(recorder().with("value.converter", "org.apache.kafka.connect.json.JsonConverter"));
    rig("feeder", "--signals", "tap:integer,closed:boolean", "--count", 1).awaitSuccess();
    String out = link.freeAddress();
    create(
        ringSink(name + "-sink", out)
            .with("topics", name + ".feeder")
            .with("value.converter", "org.apache.kafka.connect.json.JsonConverter"));

    assertThat(receive(out, "--count", 1).awaitSuccess().output())
        .contains("\"values\":[0,false]", "\"stream\":");
  }

  @Test
  void blocksPassATransformAndAreCountedCutAndSentOn() {
    String json = "org.apache.kafka.connect.json.JsonConverter";
    create(
        recorder()
            .with("samples.per.record", 64)
            .with("samples.layout", "columns")
            .with("value.converter", json)
            .with("transforms", "rename")
            .with(
                "transforms.rename.type", "org.apache.kafka.connect.transforms.ReplaceField$Value")
            .with("transforms.rename.renames", "n:tap"));
    rig("feeder", "--signals", "n:integer,closed:boolean", "--count", 200).awaitSuccess();
    String out = link.freeAddress();
    create(
        ringSink(name + "-sink", out)
            .with("topics", name + ".feeder")
            .with("value.converter", json));
    Path cut = file("cut.csv");

    Program receiver = receive(out, "--count", 200);
    Program verify = start(reading("runs", "--verify"));
    start(reading("export", "--run", "test", "--from", "7ms", "--to", "0.0072s", "--output", cut))
        .awaitSuccess();

    JsonNode block = topics().read(name + ".feeder", 1).getFirst().json();
    assertThat(block.at("/schema/name").asText()).isEqualTo("io.rdmaconnect.SampleBlock");
    assertThat(verify.awaitSuccess().output()).contains("complete", "200, agrees");
    assertThat(TextFiles.lines(cut))
        .hasSize(3)
        .startsWith("time,origin_ns,sequence,tap,closed")
        .last()
        .asString()
        .startsWith("0.007100000,7100000,71,");
    Samples.assertEach(
        jsonLines(receiver.awaitSuccess().outputFile()),
        200,
        line -> List.of(line.path("sequence").asLong(), line.path("origin_ns").asLong()),
        n -> List.of((long) n, n * 100_000L));
  }

  @Test
  void aTopicWithNoRunsOnRecordIsListedCutAndWatched() {
    create(ringSource(topics().create(name, 3), address));
    Program watch = start(reading("watch", "--topic", name)).awaitLog("Watching");
    send(address, "--stream", "rig", "--signals", "2f", "--count", 3000).awaitSuccess();
    Path cut = file("cut.csv");

    start(reading("export", "--topic", name, "--from", "100ms", "--to", "0.1002s", "--output", cut))
        .awaitSuccess();

    assertThat(TextFiles.lines(cut))
        .containsExactly(
            "time,origin_ns,sequence,signal0,signal1",
            "0.100000000,100000000,1000,0.0,-281.458",
            "0.100100000,100100000,1001,10.208,-286.424");
    assertThat(start(reading("runs", "--topic", name)).awaitSuccess().output())
        .containsPattern("rig +unverified .* 3000 +0 ");
    watch.awaitLog("3000 samples, 0 gaps");
  }

  /** The figures in docs/performance.md are from the lines that this prints. */
  @Soak
  @Test
  void aWindowTakesAsLongInALongRunAsInAShortOneAndAllOfItFitsASmallHeap() throws Exception {
    create(recorder().with("samples.per.record", 100));
    Duration patience = Duration.ofMinutes(10);
    send(address, "--run", "short", "--stream", "short", "--count", 1_000_000)
        .awaitSuccess(patience);
    send(address, "--run", "long", "--stream", "long", "--count", 10_000_000)
        .awaitSuccess(patience);

    double inShort =
        fastestOfThree(
            "--run", "short", "--from", "50s", "--to", "52s", "--output", file("short.parquet"));
    double inLong =
        fastestOfThree(
            "--run", "long", "--from", "500s", "--to", "502s", "--output", file("long.parquet"));
    double all = secondsToExport("--run", "long", "--output", file("all.parquet"));

    System.out.printf(
        "2 s of 1 M samples: %.1f s. Of 10 M: %.1f s. All 10 M: %.1f s.%n", inShort, inLong, all);
    assertThat(inLong).isLessThan(1.5 * inShort);
    assertThat(DuckDb.query("select count(*), min(sequence) from '" + file("long.parquet") + "'"))
        .containsExactly("20000 5000000");
    assertThat(
            DuckDb.query(
                "select count(distinct sequence), count(*) filter (signal9 = sequence / 10000 and origin_ns = sequence * 100000) from '"
                    + file("all.parquet")
                    + "'"))
        .containsExactly("10000000 10000000");
  }

  private double fastestOfThree(Object... options) {
    return IntStream.range(0, 3).mapToDouble(_ -> secondsToExport(options)).min().orElseThrow();
  }

  private double secondsToExport(Object... options) {
    long start = System.nanoTime();
    start(reading("export", options).env("JAVA_OPTS", "-Xmx128m"))
        .awaitSuccess(Duration.ofMinutes(10));
    return (double) (System.nanoTime() - start) / 1e9;
  }
}
