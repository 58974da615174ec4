package io.rdmaconnect.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.rdmaconnect.cli.recording.Cluster;
import io.rdmaconnect.cli.recording.FakeKafka;
import io.rdmaconnect.cli.recording.Progress;
import io.rdmaconnect.cli.recording.Recording;
import io.rdmaconnect.cli.recording.SampleColumns;
import io.rdmaconnect.cli.recording.Track;
import io.rdmaconnect.cli.recording.WindowOptions;
import io.rdmaconnect.connector.avro.RegistryConversion;
import io.rdmaconnect.connector.records.BlockStructs;
import io.rdmaconnect.connector.records.SampleGroup;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.apache.kafka.connect.data.SchemaAndValue;
import picocli.CommandLine;

/** Avro blocks go into Parquet by whole columns, which must change nothing in the file. */
class BlockExportTest {
  private static final long MILLI = 1_000_000;
  private static final long STARTED_MILLIS = 1_700_000_000_000L;
  private static final BlockStructs BLOCKS =
      new BlockStructs(Signals.parse("u:float:V,tap:integer,on:boolean"));

  private final FakeKafka kafka = new FakeKafka();
  private HttpServer registry;
  private Map<String, String> settings;
  private RegistryConversion avro;

  /** The registry holds one schema, and gives it back in the form in which it came. */
  @BeforeTry
  void startRegistry() throws IOException {
    var schema = new AtomicReference<byte[]>();
    registry = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    registry.createContext(
        "/",
        call -> {
          boolean registers = call.getRequestMethod().equals("POST");
          if (registers) {
            schema.set(call.getRequestBody().readAllBytes());
          }
          call.sendResponseHeaders(200, 0);
          call.getResponseBody().write(registers ? "{\"id\":1}".getBytes(UTF_8) : schema.get());
          call.close();
        });
    registry.start();
    settings = Map.of("schema.registry.url", "http://127.0.0.1:" + registry.getAddress().getPort());
    avro = new RegistryConversion(false);
    avro.configure(settings, false);
    kafka.clear();
  }

  @AfterTry
  void stopRegistry() {
    avro.close();
    registry.stop(0);
  }

  /** Sample n has the time of n milliseconds, but the one at {@code early} is 5 ms before that. */
  private void writeBlock(long first, int count, long gap, long early) {
    SampleGroup block = BLOCKS.open(count);
    var sample = new Sample();
    for (long n = first; n < first + count; n++) {
      sample.clear().setSequence(n).setOriginNanos((n == early ? n - 5 : n) * MILLI);
      sample.addFloat(n % 97 == 0 ? Double.NaN : n / 8.0).addInteger(-n).addBoolean(n % 3 == 0);
      block.pack(sample, (STARTED_MILLIS + first) * MILLI);
    }
    SchemaAndValue value = block.finish();
    kafka.write(
        "lab",
        STARTED_MILLIS + first,
        "rig",
        avro.write("lab", value.schema(), value.value()),
        gap > 0 ? Map.of("rdma.run", 7L, "rdma.gap", gap) : Map.of("rdma.run", 7L));
  }

  private Recording open(Cluster cluster, String options) {
    var window = new WindowOptions();
    new CommandLine(window).parseArgs(("--topic lab" + options).split(" ", -1));
    return window.open(cluster);
  }

  private String export(String options, boolean byColumns, ByteArrayOutputStream file)
      throws IOException {
    kafka.said.reset();
    try (Cluster cluster = kafka.cluster(settings);
        Recording recording = open(cluster, options)) {
      var streams = new Streams(recording);
      var table = new ParquetTable(streams, file);
      long samples = 0;
      if (byColumns) {
        samples = ExportCommand.copy(recording, streams, table, new Progress(kafka.console()));
      }
      for (Track track; !byColumns && (track = recording.next()) != null; samples++) {
        table.write(0, track.time(), track.current().sample());
      }
      table.finish();
      recording.sayWarnings();
      return samples + " samples. " + kafka.said.toString(UTF_8).replaceAll("So far.*\n", "");
    }
  }

  @Example
  void aBlockIsTakenAtOnceUpToTheWindowsEnd() {
    writeBlock(0, 100, 0, -1);

    try (Cluster cluster = kafka.cluster(settings);
        Recording recording = open(cluster, " --from 10ms --to 50ms")) {
      assertThat(recording.next().current().sample().sequence()).isEqualTo(10);
      SampleColumns rest = recording.nextColumns();
      assertThat(rest.sequence(0)).isEqualTo(11);
      assertThat(rest.count()).isEqualTo(39);
      assertThat(recording.next()).isNull();
    }
  }

  @Property(seed = "17", tries = 15)
  void fileAndWarningsAreThoseOfAnExportSampleBySample(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    long early = random.nextBoolean() ? 100 + random.nextInt(20_000) : -1;
    for (long next = 0; next < 25_000; ) {
      int gap = next > 0 && random.nextInt(8) == 0 ? 3 : 0;
      int again = gap == 0 && random.nextInt(4) == 0 ? (int) Math.min(next, 300) : 0;
      int count = 1 + random.nextInt(random.nextBoolean() ? 3 : 3000);
      writeBlock(next + gap - again, again + count, gap, early);
      next += gap + count;
    }
    int from = random.nextInt(5000);
    String window =
        random.nextBoolean()
            ? ""
            : " --from %dms --to %dms".formatted(from, from + 10 + random.nextInt(20_000));
    var expected = new ByteArrayOutputStream();
    var actual = new ByteArrayOutputStream();

    assertThat(export(window, true, actual)).isEqualTo(export(window, false, expected));
    assertThat(actual.toByteArray()).isEqualTo(expected.toByteArray());
  }
}
