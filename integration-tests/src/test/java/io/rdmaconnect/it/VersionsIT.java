package io.rdmaconnect.it;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.KafkaJars;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The plugin on the oldest Kafka that it supports, and on a Java that it does not. */
@On(Link.SHM)
class VersionsIT extends LabTest {
  private static final int COUNT = 5000;

  @Test
  void bothConnectorsStreamOnKafka40() {
    Worker old = own(lab.worker(machine()).kafka(KafkaJars.named("4.0")).exactlyOnce().start());
    assertThat(old.rest().call("GET", "/", null).path("version").asText()).startsWith("4.0.");
    String in = topics().create(name + "-in");
    String out = topics().create(name + "-out");
    String sourceAddress = link.freeAddress();
    String sinkAddress = link.freeAddress();
    topics().write(Samples.records(out, COUNT));
    Program sender = send(sourceAddress, "--count", COUNT);
    Program receiver = receive(sinkAddress, "--count", COUNT);

    old.create(ringSource(in, sourceAddress).with("exactly.once.support", "required"));
    old.create(ringSink(out, sinkAddress));

    sender.awaitSuccess();
    Samples.assertGenerated(topics().read(in, COUNT), COUNT);
    Samples.assertReceived(jsonLines(receiver.awaitSuccess().outputFile()), out, COUNT);
    topics().awaitCommittedOffset(out, out, COUNT);
  }

  @Test
  void onJava17ThePluginIsListedAsksForJava25AndLeavesOthersAlone() {
    Path jdk = Path.of(requireNonNull(System.getenv("RDMA_LAB_REGISTRY_JDK"), "Use ./run test."));
    Path otherPlugins = compileAnotherPlugin(jdk);
    Worker old =
        own(
            lab.worker(machine())
                .jdk(jdk)
                .set("plugin.path", lab.distribution().pluginPath() + "," + otherPlugins)
                // Kafka's default, which loads the classes that it finds in each jar.
                .set("plugin.discovery", "hybrid_warn")
                .start());

    assertThat(
            old.rest()
                .call("GET", "/connector-plugins?connectorsOnly=false", null)
                .findValuesAsText("class"))
        .contains(
            "io.rdmaconnect.connector.RdmaSourceConnector",
            "io.rdmaconnect.connector.RdmaSinkConnector",
            "io.rdmaconnect.connector.avro.RegistryAvroConverter");
    assertThat(old.program().output()).doesNotContain("UnsupportedClassVersionError", " ERROR ");
    String address = link.freeAddress();
    for (ConnectorConfig config : List.of(ringSource(name, address), ringSink(name, address))) {
      assertThat(old.rest().validate(config).values())
          .singleElement()
          .asString()
          .contains("needs Java 25", "runs on Java 17", "JAVA_HOME");
    }

    old.create(ConnectorConfig.source(topics().create(name)).with("connector.class", "Greeter"));
    assertThat(topics().read(name, 1).getFirst().json().asText()).isEqualTo("hello");
  }

  private Path compileAnotherPlugin(Path jdk) {
    Path plugins = lab.workspace().directory("other-plugins");
    lab.host()
        .run(
            Command.of("javac", jdk.resolve("bin/javac"), "-proc:none")
                .with("-cp", KafkaJars.standard().classpath(), "-d", plugins.resolve("greeter"))
                .with(
                    Workspace.checkout()
                        .resolve("integration-tests/src/test/plugin/Greeter.java")));
    return plugins;
  }
}
