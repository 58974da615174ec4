package io.rdmaconnect.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidationTest {
  private static final Map<String, String> VALID =
      Map.of("topic", "samples", "rdma.listen", "192.0.2.1:1337");

  private static Connector connector(String kind) {
    return kind.equals("source") ? new RdmaSourceConnector() : new RdmaSinkConnector();
  }

  static Map<String, String> faults(Connector connector, Map<String, String> config) {
    return connector.validate(config).configValues().stream()
        .filter(value -> !value.errorMessages().isEmpty())
        .collect(
            Collectors.toMap(ConfigValue::name, value -> String.join(" ", value.errorMessages())));
  }

  @ParameterizedTest
  @ValueSource(strings = {"source", "sink"})
  void everyKeyHasAGroupADefaultAValidatorAndHelp(String kind) {
    assertThat(connector(kind).config().configKeys().values())
        .hasSizeGreaterThan(30)
        .allSatisfy(
            key -> {
              assertThat(key.group).as(key.name).isNotBlank();
              assertThat(key.hasDefault()).as(key.name).isTrue();
              assertThat(key.validator).as(key.name).isNotNull();
              assertThat(key.documentation).as(key.name).endsWith(".");
            });
  }

  @Test
  void anEmptyConfigSaysWhatIsMissing() {
    assertThat(faults(connector("source"), Map.of())).containsOnlyKeys("topic", "rdma.listen");
    assertThat(faults(connector("sink"), Map.of())).containsOnlyKeys("rdma.listen");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "source|rdma.protocol=table|rdma.protocol|a source cannot read one",
        "source|rdma.transport=uc|rdma.transport|UC is not supported",
        "source|rdma.transport=ud rdma.protocol=ring|rdma.protocol|Use send",
        "source|rdma.listen=nowhere|rdma.listen|port",
        "source|rdma.qp.max.send.wrs=many|rdma.qp.max.send.wrs|whole number",
        "source|topic=a/b|topic|only letters",
        "source|topic=${other}|topic|only letters",
        "source|error.topic=samples|error.topic|another topic",
        "source|samples.per.record=0|samples.per.record|from 1 to",
        "source|samples.per.record=2 format=bytes|samples.per.record|format of samples",
        "source|key.type=text|key.type|auto, string, bytes",
        "source|format=xml|format|villas.infiniband",
        "source|signals=3x|signals|3x",
        "source|format.bits=16|format.bits|no such option",
        "source|format=converter|format.converter|needs a class",
        "source|format=converter format.converter=java.lang.String|format.converter|no converter of that name",
        "source|format.converter=org.apache.kafka.connect.json.JsonConverter|format.converter|only with format=converter",
        "sink|format=converter format.converter=org.apache.kafka.connect.json.JsonConverter format.converter.schemas.enable=2|format.converter|schemas.enable",
        "sink|sink.resume=peer rdma.protocol=send|sink.resume|Only a ring peer",
        "sink|sink.resume=peer rdma.protocol=table|sink.resume|Only a ring peer",
        "sink|sink.resume=peer tasks.max=2 rdma.connect=a:1,b:1|sink.resume|tasks.max=1",
        "sink|rdma.protocol=table consumer.override.auto.offset.reset=latest|rdma.protocol|start of the topic",
        "sink|replay.speed=NaN|replay.speed|not a number",
      })
  void putsAFaultOnItsOwnKey(String kind, String pairs, String key, String words) {
    Map<String, String> config = Fixtures.config(VALID, pairs.split(" "));

    assertThat(faults(connector(kind), config))
        .containsOnlyKeys(key)
        .extractingByKey(key)
        .asString()
        .contains(words);
    assertThatThrownBy(() -> connector(kind).start(config)).hasMessageContaining(key + ": ");
  }

  @Test
  void reportsAllFaultsAtOnce() {
    var config =
        Fixtures.config(VALID, "topic=?", "overload=wait", "signals=9z", "samples.linger.ms=-1");

    assertThat(faults(connector("source"), config))
        .containsOnlyKeys("topic", "overload", "signals", "samples.linger.ms");
  }

  @Test
  void takesBlankAndNullValuesAsUnsetAndWordsInAnyCase() {
    var config =
        Fixtures.config(
            VALID,
            "rdma.transport= UD ",
            "rdma.cq.send.size=",
            "samples.per.record= ",
            "key.type=Bytes",
            "format=csv",
            "format.separator=\t");
    config.put("signals", null);

    assertThat(faults(connector("source"), config)).isEmpty();
  }

  @Property(seed = "2718", tries = 400)
  void neverThrows(@ForAll long seed, @ForAll String noise, @ForAll boolean source) {
    var random = new Random(seed);
    Connector connector = connector(source ? "source" : "sink");
    ConfigDef definition = connector.config();
    List<String> values =
        List.of(
            noise,
            "",
            "-1",
            "0",
            "7",
            "99999999999",
            "true",
            ",,",
            "a,a",
            "[::",
            "1.2.3.4/99:1",
            "shm",
            "ud",
            "table",
            "peer",
            "converter",
            "raw",
            "bytes",
            "/tmp/\0");
    Map<String, String> config = new HashMap<>();
    for (String key : definition.names()) {
      if (random.nextInt(4) == 0) {
        config.put(key, values.get(random.nextInt(values.size())));
      }
    }

    assertThat(connector.validate(config).configValues())
        .extracting(ConfigValue::name)
        .containsExactlyElementsOf(definition.names());
    assertThat(new RdmaSourceConnector().exactlyOnceSupport(config)).isNotNull();
  }

  @ParameterizedTest
  @CsvSource({
    "rdma.transport=rc, UNSUPPORTED",
    "rdma.transport=ud, UNSUPPORTED",
    "rdma.transport=shm, SUPPORTED",
    "rdma.protocol=RING, SUPPORTED"
  })
  void onlyARingIsExactlyOnce(String pair, ExactlyOnceSupport support) {
    assertThat(new RdmaSourceConnector().exactlyOnceSupport(Fixtures.config(VALID, pair)))
        .isEqualTo(support);
  }

  @Test
  void takesOffsetsThatAreWellFormedOrReset() {
    Map<Map<String, ?>, Map<String, ?>> offsets = new HashMap<>();
    offsets.put(
        Map.of("stream", "a"), Map.of("run", -4L, "position", 7, "sample", 1, "sequence", 9));
    offsets.put(Map.of("stream", "b"), Map.of("run", "9223372036854775807", "position", 0));
    offsets.put(Map.of("anything", 1), null);

    assertThat(new RdmaSourceConnector().alterOffsets(VALID, offsets)).isTrue();
  }

  static List<Map<Map<String, ?>, Map<String, ?>>> malformedOffsets() {
    Map<String, ?> stream = Map.of("stream", "a");
    return List.of(
        Map.of(Map.of("name", "a"), Map.of("run", 1, "position", 1)),
        Map.of(stream, Map.of("position", 1)),
        Map.of(stream, Map.of("run", 1, "position", -1)),
        Map.of(stream, Map.of("run", 1, "position", 1.5)),
        Map.of(stream, Map.of("run", 1, "postion", 1)),
        Map.of(stream, Map.of("run", 1, "sample", 1)));
  }

  @ParameterizedTest
  @MethodSource("malformedOffsets")
  void refusesAMalformedOffsetAndSaysHowToWriteIt(Map<Map<String, ?>, Map<String, ?>> offsets) {
    assertThatThrownBy(() -> new RdmaSourceConnector().alterOffsets(VALID, offsets))
        .isInstanceOf(ConnectException.class)
        .hasMessageFindingMatch("Write it as|Use a whole number");
  }

  @Test
  void hasTheBuildsVersion() {
    assertThat(connector("source").version()).matches("\\d+\\.\\d+\\.\\d+.*");
  }
}
