package io.rdmaconnect.lab.kafka;

import io.rdmaconnect.cli.up.StockKafka;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.List;

/** The classpath of a stock broker and worker, which holds no class of this project. */
public record KafkaJars(String classpath) {
  /** The version that the project builds on. */
  public static KafkaJars standard() {
    return named("default");
  }

  /** The jars that {@code resolve_kafka NAME} in {@code ./run} has listed. */
  public static KafkaJars named(String name) {
    Path list = Workspace.checkout().resolve("lab/target/kafka-" + name + ".classpath");
    String classpath = TextFiles.read(list).strip();
    if (classpath.isEmpty()) {
      throw new IllegalStateException(list + " is missing. Start this through ./run.");
    }
    return new KafkaJars(classpath);
  }

  Command java(String name, Path jdk, List<String> jvmOptions) {
    var kafka =
        new StockKafka(classpath, Workspace.checkout().resolve("lab/kafka/log4j2.properties"));
    return new Command(
        name, kafka.java(jdk, jvmOptions), kafka.environment(), Path.of("/dev/null"));
  }
}
