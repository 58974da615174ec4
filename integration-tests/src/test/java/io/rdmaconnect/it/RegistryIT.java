package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.Program;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Typed samples through Kafka and back, with a real registry and Confluent's own client. */
@On(Link.SHM)
class RegistryIT extends LabTest {
  private static final String SIGNALS =
      "U a:float:V,1/f:float:s,low:float,zero:float,min:integer,max:integer,closed:boolean,I:complex:A";
  private static final String EXTREMES =
      """
      {"sequence":0,"origin_ns":1700000000000000007,"values":["NaN","Infinity","-Infinity",-0.0,\
      -9223372036854775808,9223372036854775807,true,{"real":1.5,"imag":-2.25}]}
      """;

  private static Registry registry;

  @BeforeAll
  static void startRegistry() throws Exception {
    registry = new Registry(Link.SHM.lab());
  }

  @AfterAll
  static void stopRegistry() {
    if (registry != null) {
      registry.close();
    }
  }

  @Test
  void extremeValuesSurviveAvroAndConfluentsClientReadsThem() throws Exception {
    JsonNode line = throughKafkaAndBack(RegistryIT::avro);

    assertThat(line.get("values").toString())
        .isEqualTo(Json.parse(EXTREMES).get("values").toString());
    assertThat(line.get("origin_ns").longValue()).isEqualTo(1700000000000000007L);
    JsonNode record = Json.parse(registry.confluent("read", name, 1).output());
    assertThat(record.valueStream().skip(3).map(JsonNode::toString))
        .containsExactly(
            "\"nan\"",
            "\"inf\"",
            "\"-inf\"",
            "\"-0.0\"",
            "-9223372036854775808",
            "9223372036854775807",
            "true",
            "{\"real\":\"1.5\",\"imag\":\"-2.25\"}");
    JsonNode schema =
        Json.parse(
            registry.get("/subjects/" + name + "-value/versions/latest").get("schema").asText());
    assertThat(schema.at("/fields/3/connect.field.name").asText()).isEqualTo("U a");
    assertThat(schema.findValuesAsText("unit")).containsOnly("V", "s", "A");
  }

  @Test
  void allButNegativeZeroSurviveSchemalessJson() {
    JsonNode line =
        throughKafkaAndBack(
            config ->
                config
                    .with("value.converter", "org.apache.kafka.connect.json.JsonConverter")
                    .with("value.converter.schemas.enable", false));

    assertThat(line.get("values").toString())
        .isEqualTo(Json.parse(EXTREMES.replace("-0.0", "0.0")).get("values").toString());
  }

  private JsonNode throughKafkaAndBack(UnaryOperator<ConnectorConfig> converter) {
    String in = link.freeAddress();
    String out = link.freeAddress();
    create(converter.apply(ringSource(topics().create(name), in)).with("signals", SIGNALS));
    create(
        converter
            .apply(ringSink(name + "-sink", out))
            .with("topics", name)
            .with("signals", SIGNALS));
    Program receiver = receive(out, "--signals", SIGNALS, "--count", 1);

    send(in, "--signals", SIGNALS, "--input", writeFile("in.jsonl", EXTREMES)).awaitSuccess();

    return jsonLines(receiver.awaitSuccess().outputFile()).getFirst();
  }

  @Test
  void theSinkDeliversWhatConfluentsClientWrote() {
    String address = link.freeAddress();
    registry.confluent("write", topics().create(name), 1000);
    // Confluent's default strategy asks for associations, which this registry does not have.
    create(
        avro(ringSink(name, address))
            .with("value.converter.value.subject.name.strategy", "AssociatedNameStrategy"));

    Program receiver = receive(address, "--signals", "2fib", "--count", 1000).awaitSuccess();

    Samples.assertEach(
        jsonLines(receiver.outputFile()),
        1000,
        line -> line.get("sequence") + " " + line.get("origin_ns") + " " + line.get("values"),
        n ->
            "%d %d [%s,0.25,%d,%b]"
                .formatted(n, n * 1000, n / 7.0, Long.MIN_VALUE + n, n % 2 == 0));
  }

  @Test
  void addingASignalIsCompatibleAndChangingATypeNamesTheSubject() throws Exception {
    String address = link.freeAddress();
    ConnectorConfig source = avro(ringSource(topics().create(name), address));
    for (String signals : List.of("u:float:V", "u:float:V,tap:integer")) {
      try (Connector _ = worker().create(source.with("signals", signals))) {
        send(address, "--signals", signals, "--count", 1).awaitSuccess();
      }
    }
    assertThat(registry.get("/subjects/" + name + "-value/versions")).hasSize(2);

    Connector changed = create(source.with("signals", "u:boolean"));
    send(address, "--signals", "b", "--count", 1);

    assertThat(changed.awaitFailure()).contains("subject '" + name + "-value'", "incompatible");
  }

  @Test
  void anOutageHoldsRecordsBackEvenWhenErrorsAreTolerated() {
    String address = link.freeAddress();
    Connector source =
        create(
            impatient(avro(ringSource(topics().create(name), address)))
                .with("samples.per.record", 10));
    Program sender;
    registry.server().signal("STOP");
    try {
      sender = send(address, "--count", 5000);
      awaitHolding(registry.url());
      assertThat(source.taskStates()).containsExactly("RUNNING");
      assertThat(own(topics().reader(name)).readToEnd()).isEmpty();
      assertThat(sender.isAlive()).isTrue();
    } finally {
      registry.server().signal("CONT");
    }
    sender.awaitSuccess();

    Program reader = registry.confluent("read", name, topics().read(name, 500).size());
    List<JsonNode> samples =
        jsonLines(reader.outputFile()).stream().flatMap(JsonNode::valueStream).toList();
    Samples.assertEach(samples, 5000, sample -> sample.get("sequence").intValue(), n -> n);
  }

  @Test
  void aTaskThatWaitsOnAWrongUrlMakesWayForTheMendedOne() {
    String address = link.freeAddress();
    String wrong = "127.0.0.1:" + lab.host().freeTcpAddress().getPort();
    ConnectorConfig mended = impatient(avro(ringSource(topics().create(name), address)));
    Connector source =
        create(mended.with("value.converter.schema.registry.url", "http://ann:hunter2@" + wrong));
    Program sender = send(address, "--count", 100);
    awaitHolding("http://" + wrong);

    source.call("PUT", "/config", mended.settings());

    sender.awaitSuccess();
    assertThat(topics().read(name, 100)).hasSize(100);
    assertThat(worker().program().output().lines().filter(line -> line.contains("hunter2")))
        .isEmpty();
  }

  private void awaitHolding(String url) {
    worker().program().awaitLog("Holding records back.*" + Pattern.quote(url));
  }

  private static ConnectorConfig avro(ConnectorConfig config) {
    return config
        .with("value.converter", "io.rdmaconnect.connector.avro.RegistryAvroConverter")
        .with("value.converter.schema.registry.url", registry.url());
  }

  private static ConnectorConfig impatient(ConnectorConfig config) {
    return config
        .with("errors.tolerance", "all")
        .with("value.converter.http.read.timeout.ms", 1000)
        .with("value.converter.max.retries", 1)
        .with("value.converter.retries.wait.ms", 100);
  }
}
