package io.rdmaconnect.lab;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.KafkaJars;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Guest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;

/**
 * Kafka's classes, parsed and linked ahead of time on the host, which spares the emulated guest
 * much of a worker's start. The cache lies beside the guest's image and lasts from run to run. A
 * JVM that it does not fit starts without it.
 */
final class WorkerStartupCache {
  // Cached machine code would be for the host's processor, which has more instructions.
  private static final String NO_MACHINE_CODE = "-XX:-AOTAdapterCaching";

  private WorkerStartupCache() {}

  /** The options that use the cache. Makes it first if there is none. */
  static List<String> jvmOptions(Lab lab) {
    int key =
        Objects.hash(
            System.getProperty("java.home"),
            Runtime.version().toString(),
            KafkaJars.standard().classpath(),
            Guest.JVM_OPTIONS);
    Path cache = Guest.image().resolve("worker-%08x.aot".formatted(key));
    if (!Files.exists(cache)) {
      train(lab, cache);
    }
    return List.of(NO_MACHINE_CODE, "-XX:AOTCache=" + cache);
  }

  private static void train(Lab lab, Path cache) {
    Path draft = lab.workspace().directory("aot").resolve("worker.aot");
    Worker worker =
        lab.worker(lab.host())
            .jvmOptions(Guest.JVM_OPTIONS)
            .jvmOptions(List.of(NO_MACHINE_CODE, "-XX:AOTCacheOutput=" + draft))
            .start();
    String topic = lab.topics().create("training");
    Path socket = lab.socket("training.sock");
    worker.create(ConnectorConfig.source("in").with("topic", topic).overShm().listening(socket));
    worker.create(ConnectorConfig.sink("out").with("topics", topic).overShm().dialling(socket));
    worker.metrics().read("io.rdmaconnect:*");
    worker.program().stop();
    try {
      // In two steps, so that another run never finds half a file.
      Path part = Files.createTempFile(Guest.image(), "worker", ".part");
      Files.move(draft, part, StandardCopyOption.REPLACE_EXISTING);
      Files.move(part, cache, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException("The JVM wrote no cache.\n" + worker.program().tail(), e);
    }
  }
}
