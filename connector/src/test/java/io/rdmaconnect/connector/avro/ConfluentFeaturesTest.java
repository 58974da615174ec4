package io.rdmaconnect.connector.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.connector.Warnings;
import io.rdmaconnect.connector.avro.FakeRegistry.Answer;
import io.rdmaconnect.connector.worker.RecordHeldError;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Contexts, data contracts, associations and the keys that configs for Confluent's client have. */
@Timeout(60)
class ConfluentFeaturesTest {
  private static final byte[] SEVEN = {0, 0, 0, 0, 1, 14};
  private static final String STRATEGY = "value.subject.name.strategy";
  private static final String ASSOCIATED =
      "io.confluent.kafka.serializers.subject.AssociatedNameStrategy";
  private static final String ASSOCIATIONS =
      "/associations/resources/-/t?resourceType=topic&associationType=value";

  @AutoClose private final FakeRegistry registry = new FakeRegistry();

  ConfluentFeaturesTest() throws IOException {}

  private static byte[] writeSeven(RegistryAvroConverter converter) {
    return converter.fromConnectData("t", Schema.INT64_SCHEMA, 7L);
  }

  @Test
  void oneIdMayNameAnotherSchemaInEachTopicsContext() {
    registry.add("\"long\"");
    registry.answers.put(
        "/schemas/ids/1?subject=a%26b%20c-value", FakeRegistry.ok(Map.of("schema", "\"int\"")));
    RegistryAvroConverter converter = registry.converter();

    assertThat(converter.toConnectData("a&b c", SEVEN).value()).isEqualTo(7);
    assertThat(converter.toConnectData("t", SEVEN).value()).isEqualTo(7L);
  }

  @Test
  void aSchemaThatItsTopicsSubjectLacksIsFoundByItsIdAlone() {
    registry.add("\"long\"");
    registry.answers.put(
        "/schemas/ids/1?subject=t-value", new Answer(404, "{\"error_code\":40403}"));

    assertThat(registry.converter().toConnectData("t", SEVEN).value()).isEqualTo(7L);
  }

  @Test
  void aReferenceIsLookedUpInItsSchemasContext() {
    var reference = Map.of("subject", "byte", "version", 1);
    registry.answers.put(
        "/schemas/ids/1?subject=t-value",
        FakeRegistry.ok(
            Map.of(
                "subject", ":.lab:t-value", "schema", "\"B\"", "references", List.of(reference))));
    registry.answers.put(
        "/subjects/%3A.lab%3Abyte/versions/1",
        FakeRegistry.ok(Map.of("schema", "{\"type\":\"fixed\",\"name\":\"B\",\"size\":1}")));

    assertThat(registry.converter().toConnectData("t", SEVEN).value()).isEqualTo(new byte[] {14});
  }

  private void answerWithRule(String list, String mode, boolean disabled) {
    var rule = Map.of("name", "pii", "type", "ENCRYPT", "mode", mode, "disabled", disabled);
    registry.answerToAll =
        FakeRegistry.ok(
            Map.of("id", 1, "schema", "\"long\"", "ruleSet", Map.of(list, List.of(rule))));
  }

  @ParameterizedTest
  @CsvSource({
    "domainRules, use.latest.version, true",
    "encodingRules, use.schema.id, 1",
    "domainRules, use.latest.version, false",
    "domainRules, auto.register.schemas, true"
  })
  void nothingIsWrittenOrReadPastARule(String list, String key, String value) {
    answerWithRule(list, "WRITEREAD", false);
    RegistryAvroConverter converter =
        registry.converter("auto.register.schemas", "false", key, value);

    assertThatThrownBy(() -> writeSeven(converter))
        .isInstanceOf(RecordHeldError.class)
        .hasMessageContainingAll("'pii'", "ENCRYPT", "rule.executors._default_.disabled");
    assertThatThrownBy(() -> converter.toConnectData("t", SEVEN))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("'pii'");
  }

  @ParameterizedTest
  @CsvSource({
    "domainRules, WRITE, false, false",
    "domainRules, WRITEREAD, true, false",
    "migrationRules, UPGRADE, false, false",
    "domainRules, WRITEREAD, false, true"
  })
  void aRuleThatWouldNotRunIsNoObstacle(String list, String mode, boolean disabled, String allOff) {
    answerWithRule(list, mode, disabled);
    RegistryAvroConverter converter =
        registry.converter("rule.executors._default_.disabled", allOff);

    assertThat(converter.toConnectData("t", SEVEN).value()).isEqualTo(7L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | [{"subject":"shared"}] | shared
          200 | []                     | t-value
          404 | <html>                 | t-value
          """)
  void anAssociatedSubjectIsUsedIfThereIsOne(int status, String body, String subject) {
    registry.answers.put(ASSOCIATIONS, new Answer(status, body));

    writeSeven(registry.converter(STRATEGY, ASSOCIATED));

    assertThat(registry.requests)
        .containsExactly("GET " + ASSOCIATIONS, "POST /subjects/" + subject + "/versions");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [{"subject":"a"},{"subject":"b"}] | TOPIC | subject.name.strategy.kafka.cluster.id
          []                                | NONE  | subject.name.strategy.fallback.type
          """)
  void noSubjectIsGuessedForATopic(String body, String fallback, String key) {
    registry.answers.put(ASSOCIATIONS, new Answer(200, body));
    RegistryAvroConverter converter =
        registry.converter(STRATEGY, ASSOCIATED, "subject.name.strategy.fallback.type", fallback);

    assertThatThrownBy(() -> writeSeven(converter)).hasMessageContaining(key);
  }

  @Test
  void withNoRetriesAnOutageIsStillWaitedOutAtTheSetPace() throws Exception {
    registry.answerToAll = new Answer(503, "");
    RegistryAvroConverter converter =
        registry.converter("max.retries", "0", "retries.wait.ms", "100");
    var write = new FutureTask<>(() -> writeSeven(converter));
    long start = System.nanoTime();
    Thread.ofPlatform().daemon().start(write);

    await().until(() -> registry.requests.size() >= 4);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(300));
    registry.answerToAll = null;

    assertThat(write.get()).isEqualTo(SEVEN);
  }

  private RegistryAvroConverter inheriting(String jaasOptions) {
    return registry.converter(
        "basic.auth.credentials.source",
        "SASL_INHERIT",
        "sasl.jaas.config",
        "org.apache.kafka.common.security.plain.PlainLoginModule required " + jaasOptions);
  }

  @Test
  void credentialsMayComeFromAJaasEntry() {
    writeSeven(inheriting("username=\"ann\" password=\"hunter2\";"));

    assertThat(registry.authorization).isEqualTo("Basic YW5uOmh1bnRlcjI=");
    assertThatThrownBy(() -> inheriting("username=\"ann\" hunter2;"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("sasl.jaas.config")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aKeyThatIsIgnoredIsNamedWithoutItsValue() {
    Runnable configure =
        () -> registry.converter("context.name.strategy", "hunter2", "converter.type", "value");

    assertThat(Warnings.about("ignores", configure))
        .singleElement()
        .asString()
        .contains("context.name.strategy")
        .doesNotContain("hunter2", "converter.type", "schema.registry.url");
  }

  @Test
  void aRefusedSchemaNamesTheWayToGoOnWithTheSubjectsOwn() {
    registry.answerToAll = new Answer(409, "{\"error_code\":409}");

    assertThatThrownBy(() -> writeSeven(registry.converter()))
        .hasMessageContaining("use.latest.version");
  }
}
