package io.rdmaconnect.connector.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.connector.avro.FakeRegistry.Answer;
import io.rdmaconnect.connector.avro.registry.TlsStores;
import io.rdmaconnect.connector.worker.RecordHeldError;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.timer.Timer;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class RegistryCallsTest {
  private static final byte[] SEVEN_WITH_ID_1 = {0, 0, 0, 0, 1, 14};

  @AutoClose private final FakeRegistry registry = new FakeRegistry();

  RegistryCallsTest() throws IOException {}

  private static byte[] writeSeven(RegistryAvroConverter converter) {
    return converter.fromConnectData("t", Schema.INT64_SCHEMA, 7L);
  }

  @Test
  void eachSchemaIsAskedForOnce() {
    RegistryAvroConverter converter = registry.converter();
    for (int i = 0; i < 3; i++) {
      assertThat(converter.fromConnectData("t", SchemaBuilder.int64().build(), 7L))
          .isEqualTo(SEVEN_WITH_ID_1);
      assertThat(converter.toConnectData("t", SEVEN_WITH_ID_1).value()).isEqualTo(7L);
    }
    assertThat(registry.requests)
        .containsExactly("POST /subjects/t-value/versions", "GET /schemas/ids/1?subject=t-value");
  }

  @ParameterizedTest
  @CsvSource({
    "value.subject.name.strategy, TopicNameStrategy, /subjects/a%2Fb%20%3F%C3%A9-value/versions",
    "value.subject.name.strategy, io.confluent.kafka.serializers.subject.RecordNameStrategy, /subjects/lab.R/versions",
    "value.subject.name.strategy, TopicRecordNameStrategy, /subjects/a%2Fb%20%3F%C3%A9-lab.R/versions",
    "auto.register.schemas, false, /subjects/a%2Fb%20%3F%C3%A9-value",
    "normalize.schemas, true, /subjects/a%2Fb%20%3F%C3%A9-value/versions?normalize=true"
  })
  void theKeysChooseTheRequest(String key, String value, String path) {
    Schema schema = SchemaBuilder.struct().name("lab.R").build();

    registry.converter(key, value).fromConnectData("a/b ?é", schema, new Struct(schema));

    assertThat(registry.requests).containsExactly("POST " + path);
  }

  @Test
  void aDeadOrStalledServerIsPassedOverForTheNext() throws IOException {
    FakeRegistry dead = new FakeRegistry();
    try (FakeRegistry stalled = new FakeRegistry()) {
      dead.close();
      stalled.answerToAll = FakeRegistry.STALL;
      String urls = String.join(",", dead.url(), stalled.url(), registry.url() + "/");

      assertThat(
              writeSeven(
                  registry.converter("schema.registry.url", urls, "http.read.timeout.ms", "1000")))
          .startsWith(0, 0, 0, 0)
          .endsWith(14);
      assertThat(stalled.requests).isNotEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 500, 503})
  void anOutageIsWaitedOutPastAllRetries(int status) throws Exception {
    registry.answerToAll = new Answer(status, "busy");
    FutureTask<byte[]> write = startWrite("writer");

    await().until(() -> registry.requests.size() > 10);
    assertThat(write.isDone()).isFalse();
    registry.answerToAll = null;

    assertThat(write.get()).isEqualTo(SEVEN_WITH_ID_1);
  }

  @Test
  void aWaitEndsWithNoExceptionToTolerateOnceTheWorkerGivesTheTaskUp() throws Exception {
    registry.answerToAll = new Answer(503, "");
    FutureTask<byte[]> write = startWrite("task-thread-a,b-0");
    await().until(() -> !registry.requests.isEmpty());

    removeMetricsOfTask(1);
    int before = registry.requests.size();
    await().until(() -> registry.requests.size() > before + 3);
    removeMetricsOfTask(0);

    assertThatThrownBy(write::get).cause().isInstanceOf(RecordHeldError.class);
  }

  private static void removeMetricsOfTask(int task) throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName name =
        new ObjectName("kafka.connect:type=connector-task-metrics,connector=\"a,b\",task=" + task);
    server.registerMBean(new Timer(), name);
    server.unregisterMBean(name);
  }

  private FutureTask<byte[]> startWrite(String threadName) {
    RegistryAvroConverter converter = registry.converter();
    FutureTask<byte[]> write = new FutureTask<>(() -> writeSeven(converter));
    Thread.ofPlatform().name(threadName).daemon().start(write);
    return write;
  }

  @Test
  void anIncompatibleSchemaNamesItsSubjectAndIsNotAskedAboutForEachRecord() {
    registry.answerToAll = new Answer(409, "{\"error_code\":409,\"message\":\"type changed\"}");
    RegistryAvroConverter converter = registry.converter();

    for (int i = 0; i < 3; i++) {
      assertThatThrownBy(() -> writeSeven(converter))
          .isInstanceOf(DataException.class)
          .hasMessageContainingAll("'t-value'", "incompatible", "type changed");
    }
    assertThat(registry.requests).as("one request, and one to rule out a race").hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      401 | {"message":"bad ann:hunter2, YW5uOmh1bnRlcjI="} | basic.auth.user.info
      404 | {"error_code":404}                              | schema.registry.url
      302 | ''                                              | schema.registry.url
      200 | <html>                                          | schema.registry.url
      200 | {}                                              | schema.registry.url
      """)
  void aWrongConfigEndsTheTaskWithTheKeyToMendAndNoSecret(int status, String body, String key) {
    registry.answerToAll = new Answer(status, body);
    RegistryAvroConverter converter =
        registry.converter("schema.registry.url", registry.url().replace("//", "//ann:hunter2@"));

    assertThatThrownBy(() -> writeSeven(converter))
        .isInstanceOf(RecordHeldError.class)
        .hasMessageContaining(key)
        .hasMessageNotContainingAny("hunter2", "YW5u");
    assertThat(registry.authorization).isEqualTo("Basic YW5uOmh1bnRlcjI=");
  }

  @ParameterizedTest
  @CsvSource({
    "basic.auth.user.info, ann:hunter2, Basic YW5uOmh1bnRlcjI=",
    "bearer.auth.token, hunter2, Bearer hunter2"
  })
  void credentialsAreSent(String key, String value, String header) {
    writeSeven(registry.converter(key, value));

    assertThat(registry.authorization).isEqualTo(header);
  }

  @ParameterizedTest
  @CsvSource({
    "schema.registry.url, ann:hunter2@host",
    "schema.registry.url, http://ann:hunter2 @host",
    "basic.auth.user.info, hunter2",
    "bearer.auth.token, hunter2é"
  })
  void aMalformedSecretIsRefusedWithoutBeingShown(String key, String value) {
    assertThatThrownBy(() -> registry.converter(key, value))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(key)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void anEmptyConfigLacksOnlyTheUrl() {
    assertThat(new RegistryAvroConverter().config().validate(Map.of()))
        .filteredOn(value -> !value.errorMessages().isEmpty())
        .extracting(value -> value.name())
        .containsExactly("schema.registry.url");
  }

  @Test
  void tlsChecksTheServerAndPresentsTheClient(@TempDir Path directory) throws Exception {
    Path store = directory.resolve("keys.p12");
    List<String> keytool =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool", "-keystore", store.toString()));
    keytool.addAll(
        List.of(
            "-genkeypair -alias a -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass changeit"
                .split(" ")));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    byte[] certificate =
        KeyStore.getInstance(store.toFile(), "changeit".toCharArray())
            .getCertificate("a")
            .getEncoded();
    Path pem =
        Files.writeString(
            directory.resolve("ca.pem"),
            "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder().encodeToString(certificate)
                + "\n-----END CERTIFICATE-----\n");
    TlsStores stores = new TlsStores();
    stores.trust(store, "changeit");
    stores.identify(store, "changeit", null);

    try (FakeRegistry secure = FakeRegistry.overTls(stores.context())) {
      assertThatThrownBy(() -> writeSeven(secure.converter()))
          .isInstanceOf(RecordHeldError.class)
          .hasMessageContaining("not trusted");
      RegistryAvroConverter converter =
          secure.converter(
              "schema.registry.ssl.truststore.location",
              pem.toString(),
              "schema.registry.ssl.keystore.location",
              store.toString(),
              "schema.registry.ssl.keystore.password",
              "changeit");
      assertThat(writeSeven(converter)).isEqualTo(SEVEN_WITH_ID_1);
    }
  }

  @Test
  void aSchemaMayBeNamedInAHeaderByItsGuidAndReferToOthers() {
    registry.answers.put(
        "/schemas/guids/" + new UUID(1, 2),
        FakeRegistry.ok(
            Map.of(
                "schema",
                "{\"type\":\"array\",\"items\":\"Mode\"}",
                "references",
                List.of(Map.of("subject", "mode", "version", 3)))));
    registry.answers.put(
        "/subjects/mode/versions/3",
        FakeRegistry.ok(
            Map.of(
                "schema", "{\"type\":\"enum\",\"name\":\"Mode\",\"symbols\":[\"OFF\",\"ON\"]}")));
    RecordHeaders headers = new RecordHeaders();
    headers.add(
        "__value_schema_id", ByteBuffer.allocate(17).put((byte) 1).putLong(1).putLong(2).array());

    assertThat(registry.converter().toConnectData("t", headers, new byte[] {2, 2, 0}).value())
        .isEqualTo(List.of("ON"));
  }

  @Test
  void aGuidIsAFaultOfTheRecordOnARegistryThatHasNone() {
    registry.answerToAll = new Answer(404, "{\"error_code\":0}");
    byte[] noise = new byte[20];
    noise[0] = 1;

    assertThatThrownBy(() -> registry.converter().toConnectData("t", noise))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("GUID");
  }

  @Test
  void foreignBytesAndUnknownIdsAreFaultsOfTheRecord() {
    RegistryAvroConverter converter = registry.converter();

    assertThatThrownBy(() -> converter.toConnectData("t", "{}".getBytes(UTF_8)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("schema's id");
    assertThatThrownBy(() -> converter.toConnectData("t", SEVEN_WITH_ID_1))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("no schema with id 1");
  }
}
